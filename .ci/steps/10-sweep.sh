# A sweep of Paddle's API prints as in 3.3.1. This seed is not the one that the cases came from.
"$PADDLE/2.6.2/bin/python" tools/sweep build "$WORK" --seed 1 | tail -n 1
"$PADDLE/3.3.1/bin/python" tools/sweep answer "$WORK"
python3 tools/sweep compare "$WORK" --pirkit "$BIN/pirkit" --jobs 1 --min-exact 98 --min-translated 99
