# Weights are streamed: the memory limit holds for a file five times as large.
python3 -Bm tools.checks.large_weights --pirkit "$BIN/pirkit" --work "$WORK" --gib 0.5
