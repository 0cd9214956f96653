# Shows pirkit's speed beside Paddle's. The figures decide nothing: times vary between machines.
python3 bench/compare.py --bin "$BIN" --paddle "$PADDLE/3.3.1/bin/python" --models "$SHARED/models" \
  --only paddle --repetitions 1
