# Every input that is nested 100,000 deep.
python3 tools/checks/damage.py "$BIN/pirkit" "$WORK" --extremes 'deep*'
