# Weights are streamed, also by name: the memory limit holds for a tensor five times as large.
python3 -Bm tools.checks.large_weights --pirkit "$BIN/pirkit" --work "$WORK" --gib 0.5 --tensors 1
