# Paddle shows the fault of each upgrade's and correction's golden case, and pirkit cures it.
python3 -m tools.checks.rewrites --pirkit "$BIN/pirkit" --shared "$SHARED" --to 3.3.1
