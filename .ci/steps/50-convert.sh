# A sample of models gives the same outputs in other releases. Without names it takes every model.
python3 -Bm tools.checks.releases --pirkit "$BIN/pirkit" --paddle "$PADDLE" --shared "$SHARED" --work "$WORK" json_ifelse lstm loop widths 'op_*' vision_LeNet
