# Converted legacy models load through each of Paddle 3's three loaders.
python3 -Bm tools.checks.releases --pirkit "$BIN/pirkit" --paddle "$PADDLE" --shared "$SHARED" --work "$WORK" --legacy --releases 3.0.0,3.3.1 --loaders static,jit,predictor mtcnn_pnet blazeface
