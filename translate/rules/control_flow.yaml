rules:
  assert:
  conditional_block:
    op: if
    handler: if
    export: true
  conditional_block_grad:
    op: if
    handler: if_grad
  depend:
  lod_array_length:
    op: array_length
  read_from_array:
    op: array_read
    slots: array=X
    tensors: i=I
    omits: i
    casts: i=int64
    blanks: X_W
  select_input:
    handler: select_input
    slots: inputs=X
  select_output:
    handler: select_output
  tensor_array_to_tensor:
    op: array_to_tensor
  tensor_array_to_tensor_grad:
    op: tensor_to_array
    slots: out=X@GRAD, out_grad=Out@GRAD
  while:
    handler: while
  write_to_array:
    op: array_write_
    slots: array=old:Out
    tensors: i=I
    omits: i
    casts: i=int64
