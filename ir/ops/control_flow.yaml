ops:
  add_n_array:
    operands: list inputs
    results: array out
    releases: 3.0..
    shape: array
  array_length:
    operands: array x
    shape: fixed 1 as int64
  array_pop:
    operands: array array
    attributes: i32 index
    results: array array_out, out
    releases: 3.0..
    shape: array
    effects: updates array
  array_read:
    operands: array array, scalar i
    shape: array
  array_to_tensor:
    operands: array x
    attributes: i32 axis=0, bool use_stack=false
    results: out, out_index
    shape: array
    quirks: unfilled-index @..2.6
  array_write_:
    operands: array array, x, scalar i
    results: array out
    shape: array as x
  assert:
    operands: cond, list data
    attributes: i64 summarize=-1
    results: ""
    effects: external
  create_array:
    attributes: dtype dtype
    results: array out
    shape: array as dtype
  create_array_like:
    operands: array input
    attributes: f32 val
    results: array out
    releases: 3.0..
    shape: array
  depend:
    operands: x, list dep
    releases: 3.0..
    shape: same
    effects: hint
  lod_array_length:
    operands: list x
    shape: fixed 1 as int64
  tensor_to_array:
    operands: array x, out_grad
    attributes: i32 axis, bool use_stack
    results: array out
    releases: 3.0..
    shape: array
  write_to_array:
    operands: i, x
    results: list out
    shape: array as x
