# A sample of the sweep's recipes keeps the promise in every loader of Paddle, and in other runtimes.
sweep() { runtimes sweep --every 40 "$@" || status=1; }
status=0
# Without a minimum, a runtime that fails every model and its control would pass.
sweep --min-right 90
sweep --to openvino --min-right 50
sweep --to paddle2onnx --min-right 50
if command -v micromamba >/dev/null; then
  sweep --to lite --min-right 30
else
  echo "Paddle Lite is skipped, as micromamba is not installed."
fi
exit "$status"
