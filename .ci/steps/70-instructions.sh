# Translating, converting, simplifying, running and name look-ups take as many instructions as before.
python3 bench/instructions.py "$BIN/pirkit-bench"
