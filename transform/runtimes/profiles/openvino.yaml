version: 1
runtime:
  name: openvino
  title: OpenVINO
  release: 2.6
