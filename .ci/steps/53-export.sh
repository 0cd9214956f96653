# A sample of exports gives the same outputs as .pdmodel in Paddle 2. Without names it takes every model.
python3 -Bm tools.checks.releases --pirkit "$BIN/pirkit" --paddle "$PADDLE" --shared "$SHARED" --work "$WORK" --formats pdmodel json_ifelse lstm loop widths vision_LeNet
