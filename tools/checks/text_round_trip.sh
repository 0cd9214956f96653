#!/usr/bin/env bash
# Asks Paddle 3.3.1 and 2.6.2 to print the shared models and programs and a sample of the API sweep,
# and checks that all of it reads back. SWEEP_FILTER='*' takes the whole sweep.
set -euo pipefail
work=$WORK/text
"$PADDLE/2.6.2/bin/python" tools/sweep build "$work/sweep" --filter "${SWEEP_FILTER:-control.*}" > /dev/null
# One folder, so that each Paddle is imported once.
ln -sf "$SHARED"/{models,programs}/*/ "$work/sweep/"
for version in 3.3.1 2.6.2; do
  "$PADDLE/$version/bin/python" tools/sweep answer "$work/sweep" --out "$work" > /dev/null
done
python3 tools/checks/text_round_trip.py --pirkit "$BIN/pirkit" "$work"/{3.3.1,2.6.2} \
  --models "$SHARED"/{models,programs}
