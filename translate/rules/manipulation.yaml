rules:
  as_complex:
  as_real:
  as_strided:
    plain_slots: true
  as_strided_grad:
    forward: as_strided
  assign:
    - op: assign_array
      export: only
    - op: assign_array_
      when: array X
      inplace: false
    - op: assign_out_
      when: defined Out
      releases: 3.0..
      slots: output=old:Out
    - op: assign
  assign_value:
    - op: full_int_array
      attributes: value=bool_values|fp32_values|int32_values|int64_values|fp64_values
      adds: shape=dims(out)
      export: only
    - op: assign_value_
      slots: output=old:Out
      attributes: values=bool_values|fp32_values|int32_values|int64_values|fp64_values
      export: only
    - attributes: values=bool_values|fp32_values|int32_values|int64_values|values|fp64_values
      defaults: values=[]
  broadcast_tensors:
    slots: input=X
  broadcast_tensors_grad:
    forward: broadcast_tensors
  cast:
    attributes: dtype=out_dtype
    defaults: mkldnn_data_type=float32, onednn_data_type=""
    adds: in_dtype=dtype(x), use_mkldnn=false
    omits: mkldnn_data_type, onednn_data_type
  concat:
    tensors: axis=AxisTensor
    kinds: axis=int
    casts: axis=int32
  concat_grad:
    forward: concat
  crop_tensor:
    op: crop
    tensors: shape=ShapeTensor|Shape, offsets=OffsetsTensor|Offsets
    lists: ShapeTensor, OffsetsTensor
    casts: shape=int32, offsets=int32
  crop_tensor_grad:
    op: crop_grad
    forward: crop_tensor
  diag_embed:
  diag_v2:
    op: diag
  diag_v2_grad:
    op: diag_grad
  diagonal:
    slots: x=Input
  diagonal_grad:
    forward: diagonal
  empty:
    tensors: shape=ShapeTensorList|ShapeTensor
    kinds: shape=longs
  expand_as_v2:
    op: expand_as
    kinds: target_shape=ints
  expand_as_v2_grad:
    op: expand_as_grad
    forward: expand_as_v2
  expand_v2:
    op: expand
    tensors: shape=expand_shapes_tensor|Shape
    lists: expand_shapes_tensor
    casts: shape=int32
  expand_v2_grad:
    op: expand_grad
    forward: expand_v2
  eye:
    kinds: num_rows=long, num_columns=long
  fill_any:
    op: fill
  fill_any_grad:
    op: fill_grad
  fill_any_like:
    - op: empty_like
      adds: value=0.0
      export: only
    - op: full_like
  fill_constant:
    - op: full_
      slots: output=old:Out
      kinds: shape=longs
      adds: str_value=text(value), force_cpu=on_cpu(place), place_type=-1
      clamps: value
      export: only
      blanks: ShapeTensor, ShapeTensorList, ValueTensor
    - op: full_with_tensor
      when: input ShapeTensor|ShapeTensorList|ValueTensor
      slots: value=ValueTensor
      tensors: shape=ShapeTensor|ShapeTensorList, value=ValueTensor
      kinds: shape=longs
      inplace: false
      handler: full_with_tensor
      adds: str_value=text(value), force_cpu=false, place_type=-1
      casts: shape=int32
      clamps: value
    - op: full
      kinds: shape=longs
      handler: full
      adds: str_value=text(value), force_cpu=on_cpu(place), place_type=-1
      clamps: value
      blanks: ShapeTensor, ShapeTensorList, ValueTensor
  fill_constant_batch_size_like:
    op: full_batch_size_like
    adds: str_value=text(value), force_cpu=on_cpu(place)
    clamps: value
  fill_diagonal:
  fill_diagonal_grad:
  fill_diagonal_tensor:
  fill_diagonal_tensor_grad:
  flatten_contiguous_range:
    op: flatten
    slots: xshape=XShape
    outputs: XShape
  flatten_contiguous_range_grad:
    op: flatten_grad
    forward: flatten_contiguous_range
    inplace: false
    handler: xshape_grad
  flip:
  full_int_array:
    plain_slots: true
  gather:
    tensors: axis=Axis
    kinds: axis=int
    defaults: axis=0
  gather_grad:
    forward: gather
  gather_nd:
  gather_nd_grad:
  index_add:
  index_add_grad:
  index_put:
    plain_slots: true
  index_put_grad:
    forward: index_put
  index_sample:
  index_sample_grad:
  index_select:
    attributes: axis=dim
  index_select_grad:
    forward: index_select
  index_select_strided:
    plain_slots: true
  index_select_strided_grad:
    forward: index_select_strided
  is_empty:
  linspace:
    slots: number=Num
  logspace:
  masked_select:
    slots: out=Y
  masked_select_grad:
    forward: masked_select
  meshgrid:
    slots: inputs=X
  meshgrid_grad:
    forward: meshgrid
    slots: outputs_grad=outputs@GRAD
  multiplex:
    slots: inputs=X, index=Ids
  multiplex_grad:
    forward: multiplex
  pad:
  pad3d:
    attributes: pad_value=value
    tensors: paddings=Paddings
    kinds: pad_value=float
    casts: paddings=int32
  pad3d_double_grad:
    forward: pad3d
    plain_slots: true
    attributes: pad_value=pad_value
  pad3d_grad:
    forward: pad3d
  pad_grad:
  partial_concat:
  partial_concat_grad:
  put_along_axis:
    slots: arr=Input, indices=Index, values=Value, out=Result
    attributes: axis=Axis, reduce=Reduce, include_self=Include_self
  put_along_axis_grad:
    forward: put_along_axis
  range:
    op: arange
    tensors: start=Start, end=End, step=Step
    handler: range
    omits: start, end, step, dtype
  repeat_interleave:
    - op: repeat_interleave_with_tensor_index
      when: input RepeatsTensor
      slots: repeats=RepeatsTensor
      attributes: axis=dim
      omits: output_size
      adds: Repeats=0
    - attributes: repeats=Repeats, axis=dim
      omits: output_size
      blanks: RepeatsTensor
  repeat_interleave_grad:
    - op: repeat_interleave_with_tensor_index_grad
      when: input RepeatsTensor
      forward: repeat_interleave
      slots: repeats=RepeatsTensor
    - forward: repeat_interleave
  reshape:
    op: legacy_reshape
    tensors: shape=ShapeTensor|Shape
    lists: ShapeTensor
    casts: shape=int32
  reshape2:
    op: reshape
    slots: xshape=XShape
    tensors: shape=ShapeTensor|Shape
    lists: ShapeTensor
    casts: shape=int32
    outputs: XShape
  reshape2_grad:
    op: reshape_grad
    forward: reshape2
    inplace: false
    handler: xshape_grad
  reshape2_grad_grad:
    op: reshape_double_grad
    slots: grad_out=DOut, grad_x_grad=DDX, grad_out_grad=DDOut
  reshape_grad:
    op: legacy_reshape_grad
    forward: reshape
  reverse:
  roll:
    tensors: shifts=ShiftsTensor
    kinds: shifts=longs
  roll_grad:
    forward: roll
  scatter:
    slots: index=Ids
  scatter_grad:
    forward: scatter
  scatter_nd_add:
  scatter_nd_add_grad:
  set_value:
    - op: set_value_with_tensor
      when: input ValueTensor
      slots: x=Input, values=ValueTensor
      tensors: starts=StartsTensorList, ends=EndsTensorList, steps=StepsTensorList
      kinds: starts=longs, ends=longs, steps=longs
      inplace: false
      adds: dtype=dtype(x), shape=longs[], values=scalars[]
    - slots: x=Input
      attributes: values=values|bool_values|fp32_values|int32_values|int64_values|fp64_values|fp16_values
      tensors: starts=StartsTensorList, ends=EndsTensorList, steps=StepsTensorList
      kinds: starts=longs, ends=longs, steps=longs
      defaults: values=[]
      adds: dtype=dtype(x)
      blanks: ValueTensor
  set_value_grad:
    - op: set_value_with_tensor_grad
      when: input ValueTensor
      forward: set_value
      slots: values=ValueTensor
      inplace: false
    - forward: set_value
  shape:
  shard_index:
    slots: input=X
  shuffle_batch:
  shuffle_batch_grad:
  size:
    op: numel
    slots: x=Input, size=Out
  slice:
    - op: slice_array
      when: array Input, array Out
      tensors: starts=StartsTensorList|StartsTensor, ends=EndsTensorList|EndsTensor
      adds: axes=[0], infer_flags=[-1], decrease_axis=[]
      clamps: starts, ends
    - op: slice_array_dense
      when: array Input
      tensors: starts=StartsTensorList|StartsTensor
      adds: axes=[0], ends=[-1], infer_flags=[-1], decrease_axis=[0]
      blanks: EndsTensor, EndsTensorList
    - tensors: starts=StartsTensorList|StartsTensor, ends=EndsTensorList|EndsTensor
      kinds: axes=ints, infer_flags=ints, decrease_axis=ints
      inplace: false
      clamps: starts, ends
  slice_grad:
    forward: slice
  split:
    - op: split_with_num
      when: attribute num
      tensors: axis=AxisTensor
      kinds: axis=int
      adds: sections=[], use_mkldnn=false, mkldnn_data_type=float32
      casts: axis=int32
      blanks: SectionsTensorList
    - tensors: axis=AxisTensor, sections=SectionsTensorList
      kinds: axis=int
      defaults: mkldnn_data_type=float32, onednn_data_type=""
      omits: mkldnn_data_type, onednn_data_type
      adds: num=0, use_mkldnn=false, mkldnn_data_type=float32
      casts: axis=int32, sections=int32
  squeeze2:
    op: squeeze
    slots: xshape=XShape
    attributes: axis=axes
  squeeze2_grad:
    op: squeeze_grad
    forward: squeeze2
    inplace: false
    handler: xshape_grad
  stack:
    slots: out=Y
  stack_grad:
    forward: stack
  strided_slice:
    slots: x=Input
    tensors: starts=StartsTensorList|StartsTensor, ends=EndsTensorList|EndsTensor,
      strides=StridesTensorList|StridesTensor
    adds: infer_flags=ones(axes), decrease_axis=[]
    clamps: starts, ends
  strided_slice_grad:
    forward: strided_slice
  take_along_axis:
    slots: arr=Input, indices=Index, out=Result
    attributes: axis=Axis
  take_along_axis_grad:
    forward: take_along_axis
  tensor_unfold:
    plain_slots: true
  tensor_unfold_grad:
    forward: tensor_unfold
  tile:
    tensors: repeat_times=repeat_times_tensor|RepeatTimes
    lists: repeat_times_tensor
    casts: repeat_times=int32
  tile_grad:
    forward: tile
  transpose2:
    op: transpose
    outputs: XShape
    attributes: perm=axis
  transpose2_grad:
    op: transpose_grad
    forward: transpose2
  tril_indices:
    plain_slots: true
  tril_triu:
    - op: tril
      when: attribute lower
      inplace: false
      adds: lower=true
    - op: triu
      inplace: false
      adds: lower=false
  tril_triu_grad:
    - op: tril_grad
      when: attribute lower
      adds: lower=true
    - op: triu_grad
      adds: lower=false
  triu_indices:
    plain_slots: true
  unbind:
    slots: input=X
  unique:
    slots: inverse=Index
    omits: is_sorted
    adds: is_sorted=true
  unique_consecutive:
  unsqueeze2:
    op: unsqueeze
    slots: xshape=XShape
    attributes: axis=axes
    tensors: axis=AxesTensorList|AxesTensor
    casts: axis=int32
    blanks: axes
  unsqueeze2_grad:
    op: unsqueeze_grad
    forward: unsqueeze2
    inplace: false
    handler: xshape_grad
  unstack:
    slots: out=Y
  unstack_grad:
    forward: unstack
  view_dtype:
    plain_slots: true
  view_dtype_grad:
    forward: view_dtype
  view_shape:
    plain_slots: true
  view_shape_grad:
    forward: view_shape
  where:
  where_grad:
  where_index:
    op: nonzero
