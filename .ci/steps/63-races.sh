# Neither two writers nor a killed one leave a program with another's weights.
python3 tools/checks/races.py --pirkit "$BIN/pirkit" --work "$WORK"
