# Name analysis beside Paddle's C++ functions, in one run.
PYTHONPATH=conformance/adapters/paddle "$PADDLE/3.3.1/bin/python" -B bench/names.py "$BIN/pirkit-bench" --resnet50 "$SHARED/models/resnet50/model.pdmodel"
