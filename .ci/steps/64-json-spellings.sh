# pirkit reads the JSON that Paddle loads, and writes none that it refuses.
for release in 3.0.0 3.3.1; do
  "$PADDLE/$release/bin/python" tools/checks/json_spellings.py --pirkit "$BIN/pirkit" --work "$WORK"
done
