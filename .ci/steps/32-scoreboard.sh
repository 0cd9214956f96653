# On a sample, each runtime fails exactly its known failures. The sample holds three faults of OpenVINO.
only=(--only paddle-2.6.2 --only paddle-predictor-3.3.1 --only openvino --only paddle2onnx --only paddle2onnx-1 --only netron)
if command -v micromamba >/dev/null; then only+=(--only lite); fi
tools/conformance/refresh --check --jobs 1 --bin "$BIN" --reports "$WORK" "${only[@]}" \
  --filter 'run/patterns/chain_conv_bn*' --filter run/math/clip_computed_bounds \
  --filter run/manipulation/strided_slice_reverse_open_size --filter run/convolution/pool2d_adaptive_to_one_row

# The search names the op of such a fault, behind and before others.
status=0
"$BIN/pirkit" check tools/tests/clip_in_the_middle.pir -o "$WORK/bug" \
  --impl "$PADDLE/openvino/bin/python python/pirkit_adapters openvino" >"$WORK/check.txt" || status=$?
((status == 1))
grep '= pd_op.clip' "$WORK/check.txt"

# The manual's adapter gives a score.
"$BIN/pirkit-conformance" golden -j1 --filter run/patterns --impl "$PADDLE/3.3.1/bin/python examples/adapter.py"

python3 tools/conformance/page_test.py "$BIN"
