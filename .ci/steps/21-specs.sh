# The op specs agree with every release's own tables.
for python in "$PADDLE"/[23].*/bin/python; do
  python3 tools/probe check --pirkit "$BIN/pirkit" --paddle "$python"
done
