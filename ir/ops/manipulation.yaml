ops:
  arange:
    operands: scalar start, scalar end, scalar step
    attributes: dtype dtype=float64, place place=cpu
    shape: arange as dtype
    quirks: ordered-range @..2.6
    traits: keeps-sign
  as_complex:
    operands: x
    shape: dims x[...,2] -> [...] as complex
  as_complex_grad:
    forward: as_complex
    operands: out_grad
    shape: dims out_grad[...] -> [...,2] as real
  as_real:
    operands: x
    shape: dims x[...] -> [...,2] as real
  as_real_grad:
    forward: as_real
    operands: out_grad
    shape: dims out_grad[...,2] -> [...] as complex
  as_strided:
    operands: input
    attributes: i64[] dims=[], i64[] stride=[], i64 offset=0
    shape: create
    effects: aliases out=input
  as_strided_grad:
    forward: as_strided
    operands: input, out_grad
    shape: gradient
  assign:
    operands: x
    inplace: true
    shape: copy
    traits: moves
  assign_array:
    operands: array x
    results: array out
    releases: 3.0..
    shape: array
  assign_array_:
    operands: array x
    results: array out
    shape: array
  assign_grad:
    forward: assign
    operands: out_grad
    shape: same
  assign_out_:
    operands: x, output
    shape: same
    effects: updates out=output
  assign_out__grad:
    operands: out_grad
    results: x_grad
    releases: 3.0..
    inplace: true
    shape: same
  assign_out_grad:
    operands: out_grad
    results: x_grad
    releases: ..2.6
    inplace: true
    shape: same
  assign_value:
    attributes: i32[] shape, dtype dtype, number[] values, place place
    shape: create values as dtype
    lacks: complex64 complex128 @..2.6, float16 bfloat16 @..3.0
    effects: constant values
  assign_value_:
    operands: output
    attributes: i32[] shape, dtype dtype, number[] values, place place
    shape: create values as dtype
    effects: constant values
  broadcast_tensors:
    operands: list input
    results: list out
    shape: broadcast_each
  broadcast_tensors_grad:
    forward: broadcast_tensors
    operands: list input, list out_grad
    shape: gradient
  cast:
    operands: x
    attributes: dtype dtype, str mkldnn_data_type? @3.0.., str onednn_data_type? @3.2..
    inplace: true
    shape: copy as dtype
    quirks: truncates-half @..3.1, truncates-bfloat @..2.6, onednn @3.0..
    effects: hint mkldnn_data_type onednn_data_type
    traits: moves
  cast_grad:
    operands: x, out_grad
    results: x_grad
    shape: gradient
  concat:
    operands: list x, scalar axis=0
    shape: concat
    quirks: refuses-empty @..3.0, onednn @3.0.., onednn-refuses-empty @3.0.., onednn-fuses-doubles @3.0..
    traits: moves
  concat_double_grad:
    operands: list grad_x_grad, scalar axis=0
    results: grad_out_grad
  concat_grad:
    forward: concat
    operands: list x, out_grad, scalar axis=0
    shape: gradient
  copy_to:
    operands: x
    attributes: place place, bool blocking
    shape: same
    effects: hint
  crop:
    operands: x, ints shape=[], ints offsets=[]
    shape: crop
  crop_grad:
    forward: crop
    operands: x, out_grad, ints offsets=[]
    shape: gradient
  diag:
    operands: x
    attributes: i32 offset=0, f32 padding_value=0
    shape: diag
    lacks: complex64 complex128 @..2.6
  diag_embed:
    operands: input
    attributes: i32 offset=0, i32 dim1=-2, i32 dim2=-1
    shape: diag_embed
  diag_grad:
    operands: x, out_grad
    attributes: i32 offset=0
    results: x_grad
    shape: gradient
  diagonal:
    operands: x
    attributes: i32 offset=0, i32 axis1=0, i32 axis2=1
    shape: diagonal
  diagonal_grad:
    forward: diagonal
    operands: x, out_grad
    shape: gradient
  empty:
    operands: ints shape=[]
    attributes: dtype dtype=float32, place place=cpu
    shape: create as dtype
  empty_like:
    operands: x
    attributes: dtype dtype=Undefined, place place
    shape: same x as dtype
  expand:
    operands: x, ints shape=[]
    shape: expand
    quirks: onednn @3.0.., onednn-misreads-open-size @2.6, refuses-empty @..3.0
    traits: moves
  expand_as:
    operands: x, y?
    attributes: i32[] target_shape=[] @..3.0, i64[] target_shape=[] @3.1..
    shape: expand
    quirks: patched-on-load @3.1..
  expand_as_grad:
    forward: expand_as
    operands: x, out_grad
    results: x_grad
    shape: gradient
  expand_double_grad:
    operands: grad_x_grad, ints shape=[]
    results: grad_out_grad
  expand_grad:
    forward: expand
    operands: x, out_grad, ints shape=[]
    shape: gradient
  eye:
    operands: scalar num_rows, scalar num_columns=-1
    attributes: dtype dtype=float32, place place
    shape: eye as dtype
    lacks: complex64 complex128 @..2.6
  fill:
    operands: x, scalar value=0
    inplace: true
    shape: same
  fill_diagonal:
    operands: x
    attributes: f32 value=0, i32 offset=0, bool wrap=false
    inplace: true
    shape: same
  fill_diagonal_grad:
    forward: fill_diagonal
    operands: out_grad
    shape: same out_grad
  fill_diagonal_tensor:
    operands: x, y
    attributes: i64 offset=0, i32 dim1=0, i32 dim2=1
    inplace: true
    shape: same
  fill_diagonal_tensor_grad:
    forward: fill_diagonal_tensor
    operands: out_grad
    results: x_grad
    inplace: true
    shape: same out_grad
  fill_grad:
    forward: fill
    operands: out_grad, scalar value=0
    inplace: true
    shape: gradient
  flatten:
    operands: x
    attributes: i32 start_axis=1, i32 stop_axis=1
    results: out, xshape @..2.6
    inplace: true
    shape: flatten
    lacks: bool @..2.6
    quirks: onednn @3.0.., onednn-refuses-empty @3.0..
    traits: moves
  flatten_grad:
    operands: xshape @..2.6, x @3.0.., out_grad
    results: x_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  flip:
    operands: x
    attributes: i32[] axis
    shape: same
    traits: moves
  flip_grad:
    forward: flip
    operands: out_grad
    shape: same out_grad
  full:
    attributes: intarray shape=[], number value=0.0, dtype dtype=float32, place place=cpu
    shape: create value as dtype
    effects: constant value
  full_:
    operands: output
    attributes: intarray shape, number value, dtype dtype=float32, place place=cpu
    shape: create value as dtype
    effects: constant value
  full_batch_size_like:
    operands: input
    attributes: i32[] shape, dtype dtype=float32, number value=0.0, i32 input_dim_idx=0,
      i32 output_dim_idx=0, place place=cpu
    shape: batch_size_like as dtype
  full_int_array:
    attributes: i64[] value, dtype dtype=float32, place place=cpu
    shape: int_array as dtype
    effects: constant value
  full_like:
    operands: x, scalar value=0.0
    attributes: dtype dtype=Undefined, place place
    shape: same x as dtype
    lacks: int8 @..3.1
    traits: moves
  full_with_tensor:
    operands: shape @..2.6, value, ints shape=[] @3.0..
    attributes: dtype dtype=float32
    shape: create value as dtype
  gather:
    operands: x, index, scalar axis=0
    shape: gather
    quirks: no-negative-index @..2.6
    lacks: bool int8 int16 complex64 complex128 @..2.6
    traits: moves
  gather_double_grad:
    operands: index, grad_x_grad, scalar axis=0
    results: grad_out_grad
    releases: 3.1..
  gather_grad:
    operands: x, index, out_grad, scalar axis=0
    results: x_grad
    shape: gradient
  gather_nd:
    operands: x, index
    shape: gather_nd
    quirks: no-negative-index @..2.6
    traits: moves
  gather_nd_double_grad:
    operands: grad_out, index, grad_x_grad
    results: grad_out_grad
    releases: 3.0..
    shape: gradient
  gather_nd_grad:
    operands: x, index, out_grad
    results: x_grad
    shape: gradient
  index_add:
    operands: x, index, add_value
    attributes: i32 axis=0
    inplace: true
    shape: same
    quirks: no-negative-index @..2.6
  index_add_double_grad:
    forward: index_add
    operands: index, grad_out, grad_x_grad?, grad_add_value_grad?
    results: grad_out_grad
    releases: 3.0..
    shape: gradient
  index_add_grad:
    forward: index_add
    operands: index, add_value, out_grad
    results: x_grad, add_value_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  index_elementwise_get:
    operands: x, list index
    attributes: i64[] input_dims, i64[] input_strides, i64[] index_dims, i64[] index_stride,
      i64 slice_offset=0, bool accumulate=true, bool is_combined=false @3.2..
    releases: 3.1..
    shape: create
    effects: hint is_combined
  index_elementwise_get_double_grad:
    forward: index_elementwise_get
    operands: list index, x_grad_grad
    results: out_grad_grad
    releases: 3.1..
    effects: hint is_combined
  index_elementwise_get_grad:
    forward: index_elementwise_get
    operands: x, list index, out_grad
    results: x_grad
    releases: 3.1..
    shape: gradient
    effects: hint is_combined
  index_elementwise_put:
    operands: x, list index
    attributes: number value, i64[] input_dims, i64[] input_strides, i64[] index_dims,
      i64[] index_strides, i64 slice_offset
    releases: 3.1..
    inplace: true
    shape: same
  index_elementwise_put_double_grad:
    operands: list index, grad_x_grad
    attributes: i64[] input_dims, i64[] input_strides, i64[] index_dims, i64[] index_strides,
      i64 slice_offset
    results: grad_out_grad
    releases: 3.3..
  index_elementwise_put_grad:
    operands: x, list index, out_grad
    attributes: i64[] input_dims, i64[] input_strides, i64[] index_dims, i64[] index_strides,
      i64 slice_offset
    results: x_grad
    releases: 3.1..
    shape: gradient
  index_elementwise_put_with_tensor:
    operands: x, list index, value
    attributes: i64[] input_dims, i64[] input_strides, i64[] index_dims, i64[] index_strides,
      i64 slice_offset
    releases: 3.1..
    inplace: true
    shape: same
  index_elementwise_put_with_tensor_double_grad:
    forward: index_elementwise_put_with_tensor
    operands: grad_out, value, list index, grad_x_grad?, grad_value_grad?
    results: grad_out_grad
    releases: 3.3..
    shape: gradient
  index_elementwise_put_with_tensor_grad:
    forward: index_elementwise_put_with_tensor
    operands: x, list index, value, out_grad
    results: x_grad, value_grad
    releases: 3.1..
    shape: gradient
  index_put:
    operands: x, list indices, value
    attributes: bool accumulate=false
    inplace: true
    shape: same
    quirks: refuses-empty @..3.0
  index_put_double_grad:
    forward: index_put
    operands: x, list indices, value, grad_x_grad?, grad_value_grad?
    results: grad_out_grad
    releases: 3.0..
  index_put_grad:
    forward: index_put
    operands: x, list indices, value, out_grad
    results: x_grad, value_grad
    shape: gradient
  index_sample:
    operands: x, index
    shape: same index as x
  index_sample_grad:
    operands: x, index, out_grad
    results: x_grad
    shape: gradient
  index_select:
    operands: x, index
    attributes: i32 axis=0
    shape: gather
    quirks: no-negative-index @..2.6, refuses-empty @..3.0
    lacks: bool @..3.0
    traits: moves
  index_select_double_grad:
    forward: index_select
    operands: index, grad_x_grad
    results: grad_out_grad
    releases: 3.0..
  index_select_grad:
    forward: index_select
    operands: x, index, out_grad
    results: x_grad
    shape: gradient
  index_select_strided:
    operands: x
    attributes: i64 index, i32 axis=0
    shape: drop_axis
    effects: aliases out=x
  index_select_strided_grad:
    forward: index_select_strided
    operands: x, out_grad
    shape: gradient
  is_empty:
    operands: x
    shape: fixed as bool
  legacy_reshape:
    operands: x, ints shape=[]
    releases: 3.0..
    inplace: true
    shape: reshape
  legacy_reshape_grad:
    forward: legacy_reshape
    operands: x, out_grad
    releases: 3.0..
    shape: gradient
  linspace:
    operands: start, stop, number
    attributes: dtype dtype, place place
    shape: fixed number as dtype
  logspace:
    operands: start, stop, num, base
    attributes: dtype dtype, place place
    shape: fixed num as dtype
  masked_fill:
    operands: x, mask, value
    releases: 3.1..
    inplace: true
    shape: broadcast x mask as x
  masked_fill_double_grad:
    operands: mask, grad_x_grad?, grad_value_grad?
    results: grad_out_grad
    releases: 3.1..
  masked_fill_grad:
    operands: x, mask, value, out_grad
    results: x_grad, value_grad
    releases: 3.1..
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  masked_select:
    operands: x, mask
    shape: fixed ?
    lacks: bool uint8 int8 int16 float16 bfloat16 complex64 complex128 @..2.6
    traits: moves, sized-by-data
  masked_select_double_grad:
    operands: mask, grad_x_grad
    results: grad_out_grad
    releases: 3.1..
  masked_select_grad:
    operands: x, mask, out_grad
    results: x_grad
    shape: gradient
  meshgrid:
    operands: list inputs
    results: list out
    shape: meshgrid
    lacks: complex64 complex128 @..2.6
  meshgrid_grad:
    forward: meshgrid
    operands: list inputs, list outputs_grad @..2.6, list out_grad @3.0..
    shape: gradient
  multiplex:
    operands: list inputs, index
    shape: multiplex
  multiplex_grad:
    operands: list inputs, index, out_grad
    results: list inputs_grad
    shape: gradient
  nonzero:
    operands: condition
    shape: nonzero as int64
    lacks: complex64 complex128 @..3.0
    traits: counts, sized-by-data
  numel:
    operands: x
    results: size
    shape: numel as int64
    traits: counts
  onednn_to_paddle_layout:
    operands: x
    attributes: i32 dst_layout
    releases: 3.0..
    shape: same
  ones:
    attributes: intarray shape, dtype dtype=float32, place place=cpu
    shape: create as dtype
  ones_like:
    operands: x
    attributes: dtype dtype=Undefined, place place
    shape: same x as dtype
  pad:
    operands: x, scalar pad_value=0.0
    attributes: i32[] paddings
    shape: pad
    lacks: int16 @..2.6
    quirks: onednn @3.0.., onednn-overruns
  pad3d:
    operands: x, ints paddings
    attributes: str mode=constant (constant|reflect|replicate|circular), f32 pad_value=0 @..3.2,
      f64 pad_value=0 @3.3.., str data_format=NCDHW (NCDHW|NDHWC)
    shape: pad3d
    quirks: refuses-empty @..3.0, onednn @3.0.., patched-on-load @3.3
  pad3d_double_grad:
    forward: pad3d
    operands: grad_x_grad, ints paddings
    results: grad_out_grad
  pad3d_grad:
    forward: pad3d
    operands: x, out_grad, ints paddings
    shape: gradient
  pad_double_grad:
    forward: pad
    operands: grad_x_grad, scalar pad_value=0.0
    results: grad_out_grad
  pad_grad:
    forward: pad
    operands: x, out_grad, scalar pad_value=0.0
    shape: gradient
  partial_concat:
    operands: list x
    attributes: i32 start_index=0, i32 length=-1
    releases: 3.0..
    shape: partial_concat
  partial_concat_grad:
    forward: partial_concat
    operands: list x, out_grad
    releases: 3.0..
    shape: gradient
  put_along_axis:
    operands: arr, indices, values
    attributes: i32 axis, str reduce=assign (assign|add|mul|multiply|mean|amin|amax),
      bool include_self=true
    inplace: true
    shape: same
    quirks: no-negative-index @..2.6
    lacks: int16 @..3.1
  put_along_axis_double_grad:
    forward: put_along_axis
    operands: arr, indices, values, grad_values_grad?, grad_arr_grad?
    results: grad_out_grad
    releases: 3.1..
  put_along_axis_grad:
    forward: put_along_axis
    operands: arr, indices, values, out, out_grad
    results: arr_grad, values_grad
    shape: gradient
  range_v2:
    operands: scalar start, scalar end, scalar step
    attributes: dtype dtype=float64, place place=cpu
    releases: 3.2..
    shape: arange inclusive as dtype
  repeat_interleave:
    operands: x
    attributes: i32 repeats=0, i32 axis=0, i64 output_size=-1 @3.2..
    shape: repeat
    quirks: patched-on-load @3.2..
    effects: hint output_size
  repeat_interleave_double_grad:
    operands: grad_x_grad
    attributes: i32 repeats=0, i32 axis=0
    results: grad_out_grad
    releases: 3.1..
  repeat_interleave_grad:
    forward: repeat_interleave
    operands: x, out_grad
    shape: gradient
    effects: hint output_size
  repeat_interleave_with_tensor_index:
    operands: x, repeats
    attributes: i32 axis=0, i64 output_size=-1 @3.2..
    shape: repeat
    quirks: patched-on-load @3.2..
    effects: hint output_size
  repeat_interleave_with_tensor_index_double_grad:
    forward: repeat_interleave_with_tensor_index
    operands: repeats, grad_x_grad
    results: grad_out_grad
    releases: 3.1..
    effects: hint output_size
  repeat_interleave_with_tensor_index_grad:
    forward: repeat_interleave_with_tensor_index
    operands: x, repeats, out_grad
    results: x_grad
    shape: gradient
    effects: hint output_size
  reshape:
    operands: x, ints shape=[]
    results: out, xshape @..2.6
    inplace: true
    shape: reshape
    quirks: onednn @3.0.., onednn-refuses-empty @3.0.., onednn-fuses-shape @3.0.., onednn-fuses-doubles @3.0..
    traits: moves
  reshape_double_grad:
    operands: grad_out, grad_x_grad
    results: grad_out_grad
    inplace: true
    shape: gradient
    effects: updates grad_out_grad=grad_x_grad
  reshape_grad:
    forward: reshape
    operands: xshape @..2.6, x @3.0.., out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  restrict_nonzero:
    operands: condition
    attributes: i64 total_true_num
    releases: 3.1..
    shape: nonzero as int64
  reverse:
    operands: x, ints axis
    shape: same
  reverse_grad:
    forward: reverse
    operands: out_grad, ints axis
    shape: gradient
  roll:
    operands: x, ints shifts=[]
    attributes: i64[] axis=[]
    shape: same
    lacks: bool @..2.6
  roll_grad:
    forward: roll
    operands: x, out_grad, ints shifts=[]
    shape: gradient
  scatter:
    operands: x, index, updates
    attributes: bool overwrite=true
    inplace: true
    shape: same
    quirks: no-negative-index @..2.6
  scatter_grad:
    forward: scatter
    operands: index, updates, out_grad
    results: x_grad, updates_grad
    shape: gradient
  scatter_nd_add:
    operands: x, index, updates
    shape: same
    quirks: no-negative-index @..2.6
  scatter_nd_add_grad:
    operands: index, updates, out_grad
    results: x_grad, updates_grad
    shape: gradient
  set:
    operands: x, source
    attributes: i64[] dims=[], i64[] stride=[], i64 offset=0
    releases: 3.0..
    inplace: true
    shape: create
  set_value:
    operands: x, ints starts=[], ints ends=[], ints steps=[]
    attributes: i64[] axes, i64[] decrease_axes=[], i64[] none_axes=[], i64[] shape=[],
      number[] values
    inplace: true
    shape: same
    quirks: old-store-bounds @..2.6
  set_value_grad:
    operands: out_grad
    results: x_grad
  set_value_with_tensor:
    operands: x, values, ints starts=[], ints ends=[], ints steps=[]
    attributes: i64[] axes, i64[] decrease_axes=[], i64[] none_axes=[]
    inplace: true
    shape: same
    quirks: old-store-bounds @..2.6, refuses-empty @..3.0
  set_value_with_tensor_grad:
    forward: set_value_with_tensor
    operands: values, out_grad, ints starts=[], ints ends=[], ints steps=[]
    shape: gradient
  shape:
    operands: input
    shape: shape as int32
    traits: counts
  shape64:
    operands: input
    releases: 3.0..
    shape: shape as int64
    traits: counts
  shape64_sr:
    operands: input
    releases: 3.0..
    shape: shape as int64
  shape_broadcast:
    operands: x, y
    releases: 3.0..
    shape: dims x[m] y[n] -> [max(m,n)]
  shape_sr:
    operands: input
    shape: shape as int32
  shard_index:
    operands: input
    attributes: i32 index_num, i32 nshards, i32 shard_id, i32 ignore_value=-1
    shape: same
  shuffle_batch:
    operands: x, seed
    attributes: i32 startup_seed=0
    results: out, shuffle_idx, seed_out
    releases: 3.0..
    shape: dims x[...] -> [...] [?] [1] as _ int64 seed
    effects: random
  shuffle_batch_grad:
    forward: shuffle_batch
    operands: shuffle_idx, out_grad
    results: x_grad
    releases: 3.0..
  slice:
    operands: input, ints starts=[], ints ends=[]
    attributes: i64[] axes, i64[] infer_flags=[], i64[] decrease_axis=[]
    shape: slice
    quirks: old-slice-bounds @..2.6, onednn @3.0.., onednn-refuses-empty @3.0.., onednn-keeps-axis @2.6..
    traits: moves
  slice_array:
    operands: array input, ints starts=[] @3.0.., ints ends=[] @3.0..
    attributes: intarray starts=[] @..2.6, intarray ends=[] @..2.6
    results: array out
    shape: array
  slice_array_dense:
    operands: array input, ints starts=[] @3.0..
    attributes: intarray starts=[] @..2.6
    shape: array
  slice_double_grad:
    forward: slice
    operands: grad_input_grad, ints starts=[], ints ends=[]
    results: grad_out_grad
  slice_grad:
    forward: slice
    operands: input, out_grad, ints starts=[], ints ends=[]
    shape: gradient
  split:
    operands: x, ints sections=[], scalar axis=0
    attributes: str mkldnn_data_type? @3.0.., str onednn_data_type? @3.2..
    results: list out
    shape: split
    quirks: onednn-refuses-empty @3.0..
    effects: hint mkldnn_data_type onednn_data_type
    traits: moves
  split_grad:
    operands: list out_grad, scalar axis=0
    results: x_grad
  split_with_num:
    operands: x, scalar axis=0
    attributes: i32 num=0
    results: list out
    shape: split
    quirks: onednn-refuses-empty @3.0..
    traits: moves
  split_with_num_grad:
    operands: list out_grad, scalar axis=-1
    results: x_grad
  squeeze:
    operands: x, ints axis=[]
    results: out, xshape @..2.6
    inplace: true
    shape: squeeze
    quirks: onednn @3.0.., onednn-refuses-empty @3.0..
    traits: moves
  squeeze_double_grad:
    operands: grad_x_grad, ints axis=[]
    results: grad_out_grad, xshape @..2.6
  squeeze_grad:
    forward: squeeze
    operands: xshape @..2.6, x @3.0.., out_grad, ints axis=[]
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  stack:
    operands: list x
    attributes: i32 axis=0
    shape: stack
    quirks: refuses-empty @..2.6, onednn @3.0.., onednn-refuses-empty @3.0..
    traits: moves
  stack_double_grad:
    forward: stack
    operands: list grad_x_grad
    results: grad_out_grad
    releases: 3.0..
  stack_grad:
    forward: stack
    operands: list x, out_grad
    shape: gradient
  strided_slice:
    operands: x, ints starts=[], ints ends=[], ints strides=[]
    attributes: i32[] axes
    shape: slice
    quirks: old-slice-bounds @..2.6
    traits: moves
  strided_slice_grad:
    forward: strided_slice
    operands: x, out_grad, ints starts=[], ints ends=[], ints strides=[]
    shape: gradient
    quirks: old-slice-bounds @..2.6
  take_along_axis:
    operands: arr, indices
    attributes: i32 axis
    shape: same indices as arr
    quirks: no-negative-index @..2.6
    lacks: int16 @..3.1
  take_along_axis_double_grad:
    forward: take_along_axis
    operands: indices, grad_arr_grad
    results: grad_out_grad
    releases: 3.0..
  take_along_axis_grad:
    forward: take_along_axis
    operands: arr, indices, out_grad
    results: arr_grad
    shape: gradient
  tensor_unfold:
    operands: input
    attributes: i64 axis, i64 size, i64 step
    releases: ..2.6
    shape: windows
    effects: aliases out=input
  tensor_unfold_grad:
    forward: tensor_unfold
    operands: input, out_grad
    releases: ..2.6
    shape: gradient
  tile:
    operands: x, ints repeat_times=[]
    shape: tile
    lacks: float16 @..2.6, uint8 int8 int16 @..3.0
    traits: moves
  tile_double_grad:
    operands: grad_x_grad, ints repeat_times=[]
    results: grad_out_grad
  tile_grad:
    forward: tile
    operands: x, out_grad, ints repeat_times=[]
    shape: gradient
  trans_layout:
    operands: x
    attributes: i32[] perm
    shape: transpose
  trans_layout_grad:
    forward: trans_layout
    operands: x, out_grad
    shape: gradient
  transpose:
    operands: x
    attributes: i32[] perm
    inplace: true
    shape: transpose
    quirks: onednn @3.0.., onednn-refuses-empty @3.0.., onednn-fuses-doubles @3.0..
    traits: moves
  transpose_double_grad:
    forward: transpose
    operands: grad_x_grad
    results: grad_out_grad
  transpose_grad:
    forward: transpose
    operands: out_grad
    shape: transpose inverse
  tril:
    operands: x
    attributes: i32 diagonal=0
    inplace: true
    shape: same
  tril_grad:
    forward: tril
    operands: out_grad
    shape: same out_grad
  tril_indices:
    attributes: i32 rows=0, i32 cols=0, i32 offset=0, dtype dtype=int64, place place
    shape: triangle_indices as dtype
  triu:
    operands: x
    attributes: i32 diagonal=0
    inplace: true
    shape: same
  triu_grad:
    forward: triu
    operands: out_grad
    shape: same out_grad
  triu_indices:
    attributes: i32 row=0, i32 col=0, i32 offset=0, dtype dtype=int64, place place
    shape: triangle_indices upper as dtype
  unbind:
    operands: input
    attributes: i32 axis=0
    results: list out
    shape: unstack
    traits: moves
  unbind_grad:
    forward: unbind
    operands: list out_grad
  unique:
    operands: x
    attributes: bool return_index=false, bool return_inverse=false, bool return_counts=false,
      i32[] axis=[], dtype dtype=int64, bool is_sorted=false
    results: out, indices, inverse, counts
    shape: unique
    quirks: other-at-nan @..3.1
    traits: sized-by-data
  unique_consecutive:
    operands: x
    attributes: bool return_inverse=false, bool return_counts=false, i32[] axis=[],
      dtype dtype=float32
    results: out, index, counts
    shape: unique
    traits: sized-by-data
  unsqueeze:
    operands: x, ints axis=[]
    results: out, xshape @..2.6
    inplace: true
    shape: unsqueeze
    quirks: onednn-fuses-shape @3.0..
    traits: moves
  unsqueeze_double_grad:
    operands: grad_x_grad, ints axis=[]
    results: grad_out_grad, xshape @..2.6
  unsqueeze_grad:
    forward: unsqueeze
    operands: xshape @..2.6, x @3.0.., out_grad, ints axis=[]
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  unstack:
    operands: x
    attributes: i32 axis=0, i32 num=0
    results: list out
    shape: unstack
    traits: moves
  unstack_grad:
    operands: list out_grad
    attributes: i32 axis=0
    results: x_grad
  view_dtype:
    operands: input
    attributes: dtype dtype
    shape: view_dtype as dtype
    effects: aliases out=input
  view_dtype_grad:
    forward: view_dtype
    operands: input, out_grad
    shape: gradient
  view_shape:
    operands: input
    attributes: i64[] dims=[]
    releases: ..2.6, 3.3..
    shape: reshape
    effects: aliases out=input
  view_shape_double_grad:
    forward: view_shape
    operands: grad_input_grad
    results: grad_out_grad
    releases: 3.3..
  view_shape_grad:
    forward: view_shape
    operands: input, out_grad
    shape: gradient
    releases: ..2.6, 3.3..
  view_slice:
    operands: input
    attributes: i64 begin_idx, i64 end_idx
    releases: 3.0..
    shape: dims input[n,...] -> [end_idx-begin_idx,...]
    effects: aliases out=input
  where:
    operands: condition, x, y
    inplace: true
    shape: broadcast condition x y as x
    lacks: bool @..2.6, complex64 complex128 @..3.0
    effects: updates out=x
  where_double_grad:
    operands: condition, grad_x_grad?, grad_y_grad?
    results: grad_out_grad
    releases: 3.0..
  where_grad:
    operands: condition, x, y, out_grad
    results: x_grad, y_grad
    shape: gradient
  zeros:
    attributes: intarray shape, dtype dtype=float32, place place=cpu
    shape: create as dtype
  zeros_like:
    operands: x
    attributes: dtype dtype=Undefined, place place
    shape: same x as dtype
