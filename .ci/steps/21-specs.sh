# The op specs agree with every release's own tables.
for python in "$PADDLE"/*/bin/python; do
  python3 tools/probe check --pirkit "$BIN/pirkit" --paddle "$python"
done
