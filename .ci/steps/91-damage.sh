# A sample of damaged models, and every input that is nested 100,000 deep.
python3 tools/checks/damage.py "$BIN/pirkit" "$SHARED/models" "$WORK" --copies 200 --extremes 'deep*'
