# An edit from .pdmodel to .pdmodel changes nothing else, as Paddle sees it.
"$PADDLE/2.6.2/bin/python" tools/checks/kept_files.py --pirkit "$BIN/pirkit" --shared "$SHARED" --work "$WORK"
