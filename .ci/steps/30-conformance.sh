# Paddle 3.3.1 gives every expectation that names it, and fails exactly its known failures.
# Which fused ops it can run depends on the processor, so those are left to tools/conformance/refresh.
filters=()
for folder in golden/*/ golden/run/*/; do
  topic=${folder#golden/}
  [[ $topic == run/ || $topic == run/fused/ ]] || filters+=(--filter "${topic%/}")
done
"$BIN/pirkit-conformance" golden "${filters[@]}" --known-failures conformance/known_failures/paddle-3.3.1.txt \
  --impl "$PADDLE/3.3.1/bin/python conformance/adapters/paddle"
