version: 1
runtime:
  name: paddle2onnx
  title: Paddle2ONNX
  release: 3.0
