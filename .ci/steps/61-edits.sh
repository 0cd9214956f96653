# Renamed and cut models give the original's outputs in Paddle. Without names it takes every model.
"$PADDLE/3.3.1/bin/python" -Bm tools.checks.edits --pirkit "$BIN/pirkit" --paddle "$PADDLE" --shared "$SHARED" --work "$WORK" ppocr_cls json_pplcnet_doc_orientation
