# Renamed and cut models give the original's outputs in Paddle.
"$PADDLE/3.3.1/bin/python" -m tools.checks.edits --pirkit "$BIN/pirkit" --shared "$SHARED" \
  --work "$WORK" --only ppocr_cls json_pplcnet_doc_orientation
