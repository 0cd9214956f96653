# Paddle 3.3.1 gives every expectation that names it, and fails exactly its known failures.
"$BIN/pirkit-conformance" golden --impl "$PADDLE/3.3.1/bin/python conformance/adapters/paddle" --known-failures conformance/known_failures/paddle-3.3.1.txt
