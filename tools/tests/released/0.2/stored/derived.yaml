# Derived from the results of pirkit's value cases. A comment names a case that failed.
version: 1
runtime:
  name: 'pirkit'
  title: 'pirkit'
  version: '0.1.0'
  release: 3.3
  dtypes: bfloat16, bool, complex64, float32, int64
  ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
ops:
  assign:
  builtin.parameter:
  data:
  fetch:
  matmul:
