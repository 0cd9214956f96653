# The manual's steps for changing and adding an op work, in a copy of the tree.
python3 tools/checks/spec_change.py --work "$WORK" --jobs 1
