version: 1
runtime:
  name: npu
  title: The NPU
  release: 2.6
  dtypes: float32, int32
  ranks: 1, 2, 3, 4
ops:
  data:
  fetch:
  builtin.parameter:
  full:
  add:
  maximum:
  scale:
  matmul: {ranks: 2, except: "transpose_x=true, y=computed transpose_y=true"}
