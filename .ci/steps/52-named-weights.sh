# NumPy and the safetensors package, which Paddle installs, read our weights, and we read theirs.
"$PADDLE/3.3.1/bin/python" tools/checks/named_weights.py --pirkit "$BIN/pirkit" --work "$WORK"
