# The shared models and programs translate, and print as Paddle 3.3.1 prints those that it accepts.
for folder in models programs; do
  for release in 3.3.1 2.6.2; do
    "$PADDLE/$release/bin/python" tools/sweep answer "$SHARED/$folder" --out "$WORK/$folder"
  done
  python3 tools/sweep compare "$SHARED/$folder" --answers "$WORK/$folder" --pirkit "$BIN/pirkit" \
    --jobs 1 --min-exact 100 --min-translated 100
done
python3 -m tools.checks.shared_translations --pirkit "$BIN/pirkit" --shared "$SHARED" --answers "$WORK"
# What Paddle prints of them reads back byte for byte, and their exact text loses nothing.
python3 tools/checks/text_round_trip.py --pirkit "$BIN/pirkit" "$WORK"/{models,programs}/{3.3.1,2.6.2} \
  --models "$SHARED"/{models,programs}
