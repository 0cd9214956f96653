# Derived from the results of pirkit's value cases. A comment names a case that failed.
version: 1
runtime:
  name: 'openvino'
  title: 'OpenVINO'
  version: '2026.5.1'
  release: 2.6
  dtypes: bfloat16, bool, float16, float32, int32, int64
  ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
ops:
  abs:
  add:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  add_n:
  all:
    except: keepdim=true
    # keepdim=true: run/reduction/all_numbers
  any:
    except: keepdim=true
    # keepdim=true: run/reduction/any_numbers
  arange:
  argmax:
    except: form=open-from-end, x.rank=0
    # form=open-from-end: run/reduction/argmax_last_of_open_batch
    # x.rank=0: run/reduction/argmax_rank_zero
  argmin:
    except: form=open-from-end
    # form=open-from-end: run/reduction/argmin_last_of_open_batch
  array_length:
  array_write:
    except: i.dtype=int64, i=computed
    # i.dtype=int64: run/control_flow/array_write_past_end
    # i=computed: run/control_flow/array_write_past_end
  assign:
  assign_out:
  assign_value:
    except: out.rank=0 values=negative
    # out.rank=0 values=negative: run/manipulation/assign_value_rank_0
  atan2:
    dtypes: bfloat16, bool, float16, float32, float64, int64
    # dtype=int32: run/math/atan2_integers
  batch_norm:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
    except: form=batch-statistics, data_format=NHWC
    # form=batch-statistics: run/nn/batch_norm_running_statistics
    # data_format=NHWC: run/nn/batch_norm_rank3_nhwc
  bicubic_interp:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
    except: form=one-pixel, data_format=NHWC, scale_tensor=given
    # form=one-pixel: run/convolution/bicubic_interp_one_pixel
    # data_format=NHWC: run/convolution/bicubic_interp_nhwc
    # scale_tensor=given: run/convolution/bicubic_interp_scale_tensor
  bilinear_interp:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
    except: form=one-pixel, form=idle-scale, interp_method=nearest, scale_tensor=given, out_size.dtype=int32 scale=changed
    # form=one-pixel: run/convolution/bilinear_interp_one_pixel
    # form=idle-scale: run/convolution/bilinear_interp_one_size_same
    # interp_method=nearest: run/convolution/bilinear_interp_as_nearest
    # scale_tensor=given: run/convolution/bilinear_interp_scale_tensor
    # out_size.dtype=int32 scale=changed: run/convolution/bilinear_interp_scale_and_out_size
  bmm:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  box_coder:
    except: code_type=encode_center_size, target_box.rank=2, variance=empty axis=zero
    # code_type=encode_center_size: run/detection/box_coder_basic
    # target_box.rank=2: run/detection/box_coder_basic
    # variance=empty axis=zero: run/detection/box_coder_decode
  builtin.parameter:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  cast:
    dtypes: bool, float16, float32, float64, int32, int64, uint8
    # dtype=bfloat16: run/manipulation/cast_truncates_bfloat
  ceil:
  clip:
    except: max.rank=0, max=computed, min.rank=0, min=computed
    # max.rank=0: run/math/clip_computed_bounds
    # max=computed: run/math/clip_computed_bounds
    # min.rank=0: run/math/clip_computed_bounds
    # min=computed: run/math/clip_computed_bounds
  concat:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64, uint8
    except: axis.dtype=int32, axis=computed
    # axis.dtype=int32: run/manipulation/concat_fed_axis
    # axis=computed: run/manipulation/concat_fed_axis
  conv2d:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
    except: form=dilated-same, data_format=AnyLayout
    # form=dilated-same: run/convolution/conv2d_same_dilated
    # data_format=AnyLayout: run/convolution/conv2d_any_layout
  conv2d_transpose:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
    except: form=output-padding, form=output-size, data_format=AnyLayout, padding_algorithm=SAME
    # form=output-padding: run/convolution/conv2d_transpose_open_size
    # form=output-size: run/convolution/conv2d_transpose_fed_output_size
    # data_format=AnyLayout: run/convolution/conv2d_transpose_any_layout
    # padding_algorithm=SAME: run/convolution/conv2d_transpose_same
  cos:
  create_array:
  cumsum:
    except: form=one-of-several
    # form=one-of-several: run/reduction/cumsum_of_largest
  data:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64, uint8
  deformable_conv:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  depthwise_conv2d:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
    except: data_format=AnyLayout
    # data_format=AnyLayout: run/convolution/depthwise_conv2d_any_layout
  depthwise_conv2d_transpose:
    except: form=output-padding, form=output-size, data_format=AnyLayout, data_format=NHWC, padding_algorithm=SAME
    # form=output-padding: run/convolution/depthwise_conv2d_transpose_strides
    # form=output-size: run/convolution/depthwise_conv2d_transpose_output_size
    # data_format=AnyLayout: run/convolution/depthwise_conv2d_transpose_any_layout
    # data_format=NHWC: run/convolution/depthwise_conv2d_transpose_nhwc_same
    # padding_algorithm=SAME: run/convolution/depthwise_conv2d_transpose_nhwc_same
  dequantize_linear:
    except: bit_length=changed, qmax=changed, qmin=changed, only_observer=true
    # bit_length=changed: run/quantization/dequantize_linear_columns
    # qmax=changed: run/quantization/dequantize_linear_columns
    # qmin=changed: run/quantization/dequantize_linear_columns
    # only_observer=true: run/quantization/dequantize_linear_observer
  divide:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
    except: form=of-integers
    # form=of-integers: run/math/divide_integers
  dropout:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  elementwise_pow:
  elu:
  embedding:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  equal:
  exp:
    dtypes: bfloat16, bool, float16, float32, int32
    # dtype=int64: run/math/exp_integers
  expand:
    except: out.size=zero
    # out.size=zero: run/manipulation/expand_to_empty
  expand_as:
  eye:
    except: num_columns=negative
    # num_columns=negative: run/manipulation/eye_basic
  fetch:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64, uint8
  flatten:
  flip:
  floor:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  floor_divide:
  full:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
    except: form=inexact-integer, dtype=float64 value=huge
    # form=inexact-integer: run/manipulation/full_largest_int32
    # dtype=float64 value=huge: run/manipulation/full_past_float32
  full_batch_size_like:
  full_int_array:
  full_like:
    dtypes: bfloat16, float16, float32, int32, int64
    except: dtype=Undefined
    # dtype=bool: run/manipulation/full_like_bool
    # dtype=Undefined: run/manipulation/full_like_basic
  full_with_tensor:
    except: form=converted-value
    # form=converted-value: run/manipulation/full_with_tensor_converts
  gather:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
    except: axis.dtype=int64, axis=computed, index.rank=2
    # axis.dtype=int64: run/manipulation/gather_fed_axis
    # axis=computed: run/manipulation/gather_fed_axis
    # index.rank=2: run/manipulation/gather_column_index
  gather_nd:
  gelu:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
    except: dtype=float64 approximate=false
    # dtype=float64 approximate=false: run/activation/gelu_float64
  generate_proposals:
    except: eta=positive, nms_thresh=zero, post_nms_top_n=one
    # eta=positive: run/detection/generate_proposals_eta
    # nms_thresh=zero: run/detection/generate_proposals_no_suppression
    # post_nms_top_n=one: run/detection/generate_proposals_no_suppression
  greater_equal:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  greater_than:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  grid_sample:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
    ranks: 0, 1, 2, 3, 4, 6, 7, 8, 9
    except: mode=nearest
    # rank=5: run/nn/grid_sample_volume
    # mode=nearest: run/nn/grid_sample_nearest_tie_2_6
  group_norm:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
    except: mean=used, variance=used
    # mean=used: run/nn/group_norm_statistics
    # variance=used: run/nn/group_norm_statistics
  hardsigmoid:
  hardswish:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  if:
    except: form=unlike-sides, form=weight-inside
    # form=unlike-sides: run/builtin/if_other_shapes_false
    # form=weight-inside: run/builtin/if_reads_parameter
  index_select:
  layer_norm:
    except: mean=used, variance=used
    # mean=used: run/nn/layer_norm_statistics
    # variance=used: run/nn/layer_norm_statistics
  leaky_relu:
  legacy_matmul:
  less_equal:
  less_than:
  linear_interp:
    except: data_format=NHWC, scale_tensor=given
    # data_format=NHWC: run/convolution/linear_interp_channels_last
    # scale_tensor=given: run/convolution/linear_interp_scale_in_double
  linspace:
    except: out.dtype=int32
    # out.dtype=int32: run/manipulation/linspace_integers
  log:
    dtypes: bfloat16, bool, float16, float32, int64
    # dtype=int32: run/math/log_integers
  logical_and:
  logical_not:
  logical_or:
  logical_xor:
  matmul:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  matrix_nms:
  max:
    ranks: 1, 2, 3, 4, 5, 6, 7, 8, 9
    # rank=0: run/nn/dropout_training
  max_pool2d_with_index:
    except: form=sliding-indices, form=one-line
    # form=sliding-indices: run/convolution/max_pool2d_with_index_basic
    # form=one-line: run/convolution/max_pool2d_with_index_adaptive_row
  max_pool3d_with_index:
    except: global_pooling=true
    # global_pooling=true: run/convolution/max_pool3d_with_index_global
  maximum:
  mean:
    dtypes: bfloat16, float16, float32, float64, int32, int64
    except: form=before-weights
    # form=before-weights: run/patterns/chain_open_mean_add
    # dtype=bool: run/reduction/mean_bool
  meshgrid:
    ranks: 1, 2, 3, 4, 5, 6, 7, 8, 9
    # rank=0: run/manipulation/meshgrid_scalar
  min:
  minimum:
  multiclass_nms3:
    except: rois_num.dtype=int32, rois_num=given
    # rois_num.dtype=int32: run/detection/multiclass_nms3_boxes_per_class
    # rois_num=given: run/detection/multiclass_nms3_boxes_per_class
  multiply:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  nearest_interp:
    dtypes: bfloat16, bool, float16, float32, int32, int64, uint8
    ranks: 0, 1, 2, 3, 4, 6, 7, 8, 9
    except: form=rounded-pixel, form=shrinks, scale_tensor=given
    # form=rounded-pixel: run/convolution/nearest_interp_int64_sizes
    # form=shrinks: run/convolution/nearest_interp_down
    # rank=5: run/convolution/nearest_interp_volume
    # scale_tensor=given: run/convolution/nearest_interp_one_scale_tensor
  nonzero:
  not_equal:
  one_hot:
  p_norm:
    except: asvector=true
    # asvector=true: run/reduction/p_norm_asvector
  pad3d:
    dtypes: bfloat16, bool, float16, float32, int32
    except: mode=circular, paddings.dtype=int32, paddings=computed, dtype=int32 data_format=NCDHW
    # dtype=int64: run/manipulation/pad3d_int64_rows
    # mode=circular: run/manipulation/pad3d_circular
    # paddings.dtype=int32: run/manipulation/pad3d_fed_widths
    # paddings=computed: run/manipulation/pad3d_fed_widths
    # dtype=int32 data_format=NCDHW: run/manipulation/pad3d_int32_rows
  partial_concat:
  partial_sum:
    except: length=negative
    # length=negative: run/math/partial_sum_to_end
  pool2d:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
    except: form=one-line, form=uneven-padding, form=overhang, kernel_size.dtype=int64, kernel_size=computed, out.size=zero, x.size=zero, adaptive=true pooling_type=max
    # form=one-line: run/convolution/pool2d_adaptive_even_row
    # form=uneven-padding: run/convolution/pool2d_four_paddings_inclusive
    # form=overhang: run/convolution/pool2d_ceil_inclusive
    # kernel_size.dtype=int64: run/convolution/pool2d_fed_kernel
    # kernel_size=computed: run/convolution/pool2d_fed_kernel
    # out.size=zero: run/convolution/pool2d_no_place
    # x.size=zero: run/convolution/pool2d_empty_old
    # adaptive=true pooling_type=max: run/convolution/pool2d_adaptive_max
  pool3d:
    except: form=one-line
    # form=one-line: run/convolution/pool3d_adaptive
  pow:
    ranks: 1, 2, 3, 4, 5, 6, 7, 8, 9
    # rank=0: run/math/pow_of_number
  prior_box:
    except: step_w=changed
    # step_w=changed: run/detection/prior_box_one_step
  prod:
  quantize_linear:
    except: is_test=false, only_observer=true, round_type=changed, quant_axis=one, quant_axis=zero
    # is_test=false: run/quantization/quantize_linear_training
    # only_observer=true: run/quantization/quantize_linear_observer
    # round_type=changed: run/quantization/quantize_linear_away
    # quant_axis=one: run/quantization/quantize_linear_columns
    # quant_axis=zero: run/quantization/quantize_linear_rows
  relu:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  relu6:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  remainder:
  reshape:
  reverse:
  rnn:
    dtypes: bfloat16, bool, float16, float32, int32, int64, uint8
    except: mode=GRU, mode=RNN_RELU, sequence_length.size=open, form=lengths, form=states-of-layers, mode=RNN_TANH
    # mode=GRU: run/nn/rnn_gru
    # mode=RNN_RELU: run/nn/rnn_relu
    # sequence_length.size=open: run/nn/rnn_lstm_lengths_both_ways
    # form=lengths: run/nn/rnn_empty_sequence
    # form=states-of-layers: run/nn/rnn_dropout_in_test
    # mode=RNN_TANH: run/nn/rnn_basic
  roi_align:
    except: form=several-images
    # form=several-images: run/detection/roi_align_aligned_images
  roll:
  rsqrt:
  scale:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  scatter:
    ranks: 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: index.size=open, out.size=open, out.size=open-inner, updates.size=open, updates.size=open-inner, x.size=open, x.size=open-inner
    # rank=0: run/manipulation/scatter_scalar_index
    # index.size=open: run/manipulation/scatter_narrow_index
    # out.size=open: run/manipulation/scatter_narrow_index
    # out.size=open-inner: run/manipulation/scatter_narrow_index
    # updates.size=open: run/manipulation/scatter_narrow_index
    # updates.size=open-inner: run/manipulation/scatter_narrow_index
    # x.size=open: run/manipulation/scatter_narrow_index
    # x.size=open-inner: run/manipulation/scatter_narrow_index
  scatter_nd_add:
  select_input:
    except: form=unlike-sides
    # form=unlike-sides: run/builtin/select_input_other_shapes
  set_value:
    dtypes: bfloat16, float16, float32, int32
    except: form=back-to-first, form=end-past-axis, form=from-open-end, axes=empty, ends=empty, starts=empty, steps=empty, ends.dtype=int32, ends=list, starts.dtype=int32, starts=list, steps.dtype=int64, steps=computed, none_axes=changed, form=short-values, ends.dtype=int32, ends=list, starts.dtype=int32, starts=list, steps=negative values=unequal
    # form=back-to-first: run/manipulation/set_value_end_minus_one_old
    # form=end-past-axis: run/manipulation/set_value_end_past_axis
    # form=from-open-end: run/manipulation/set_value_open_from_end
    # dtype=int64: run/manipulation/set_value_int64_rows
    # dtype=bool: run/manipulation/set_value_bool
    # axes=empty: run/manipulation/set_value_no_axes
    # ends=empty: run/manipulation/set_value_no_axes
    # starts=empty: run/manipulation/set_value_no_axes
    # steps=empty: run/manipulation/set_value_no_axes
    # ends.dtype=int32: run/manipulation/set_value_fed_bounds
    # ends=list: run/manipulation/set_value_fed_bounds
    # starts.dtype=int32: run/manipulation/set_value_fed_bounds
    # starts=list: run/manipulation/set_value_fed_bounds
    # steps.dtype=int64: run/manipulation/set_value_fed_bounds
    # steps=computed: run/manipulation/set_value_fed_bounds
    # none_axes=changed: run/manipulation/set_value_new_axis
    # form=short-values: run/manipulation/set_value_last_of_three_axes
    # ends.dtype=int32: run/builtin/while_writes_rows
    # ends=list: run/builtin/while_writes_rows
    # starts.dtype=int32: run/builtin/while_writes_rows
    # starts=list: run/builtin/while_writes_rows
    # steps=negative values=unequal: run/manipulation/set_value_backward
  set_value_with_tensor:
    except: form=back-to-first, form=long-values, form=end-past-axis, form=from-open-end, form=short-values, ends.dtype=int32, ends=list, starts.dtype=int32, starts=list, axes=empty, ends=empty, starts=empty, steps=empty, none_axes=changed, form=index-from-end
    # form=back-to-first: run/manipulation/set_value_with_tensor_backward
    # form=long-values: run/manipulation/set_value_with_tensor_leading_ones
    # form=end-past-axis: run/manipulation/set_value_with_tensor_end_past_axis
    # form=from-open-end: run/manipulation/set_value_with_tensor_open_last
    # form=short-values: run/manipulation/set_value_with_tensor_last_of_three_axes
    # ends.dtype=int32: run/manipulation/set_value_with_tensor_last_element
    # ends=list: run/manipulation/set_value_with_tensor_last_element
    # starts.dtype=int32: run/manipulation/set_value_with_tensor_last_element
    # starts=list: run/manipulation/set_value_with_tensor_last_element
    # axes=empty: run/manipulation/set_value_with_tensor_whole
    # ends=empty: run/manipulation/set_value_with_tensor_whole
    # starts=empty: run/manipulation/set_value_with_tensor_whole
    # steps=empty: run/manipulation/set_value_with_tensor_whole
    # none_axes=changed: run/manipulation/set_value_with_tensor_new_and_dropped_axes
    # form=index-from-end: run/manipulation/set_value_with_tensor_last_row_of_expanded
  shape:
  share_data:
  sigmoid:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  silu:
  sin:
  slice:
  softmax:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
    ranks: 1, 2, 3, 4, 5, 6, 7, 8, 9
    # rank=0: run/activation/softmax_rank_zero
  softplus:
    except: beta=changed
    # beta=changed: run/activation/softplus_beta
  softshrink:
  split:
    except: sections.rank=0, sections=list
    # sections.rank=0: run/manipulation/split_listed_sections
    # sections=list: run/manipulation/split_listed_sections
  split_with_num:
  sqrt:
  squeeze:
    except: axis.dtype=int64, axis=computed, form=open-axis, axis=empty out.size=open
    # axis.dtype=int64: run/manipulation/squeeze_fed_axis
    # axis=computed: run/manipulation/squeeze_fed_axis
    # form=open-axis: run/manipulation/squeeze_open_larger_axis
    # axis=empty out.size=open: run/manipulation/squeeze_all_open
  stack:
  strided_slice:
    except: starts=huge, form=back-to-first, form=computed-bounds
    # starts=huge: run/manipulation/strided_slice_reverse_open_size
    # form=back-to-first: run/manipulation/strided_slice_end_minus_one_old
    # form=computed-bounds: run/manipulation/strided_slice_last_of_open_batch
  subtract:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  sum:
    except: form=before-weights, axis.dtype=int64, axis=computed
    # form=before-weights: run/patterns/chain_open_sum_add
    # axis.dtype=int64: run/reduction/sum_fed_axes
    # axis=computed: run/reduction/sum_fed_axes
  swish:
  take_along_axis:
    except: form=partial-index
    # form=partial-index: run/manipulation/take_along_axis_smaller_index
  tanh:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  tanh_shrink:
  tile:
  topk:
    ranks: 1, 2, 3, 4, 5, 6, 7, 8, 9
    # rank=0: run/math/topk_rank_zero
  transpose:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  tril:
    except: form=batched
    # form=batched: run/manipulation/tril_batched
  trilinear_interp:
    except: data_format=NCDHW, data_format=NDHWC
    # data_format=NCDHW: run/convolution/trilinear_interp_ncdhw
    # data_format=NDHWC: run/convolution/trilinear_interp_ndhwc
  triu:
    except: form=batched
    # form=batched: run/manipulation/triu_batched
  unique:
    ranks: 0, 1, 2, 4, 5, 6, 7, 8, 9
    except: out.rank=3, x.rank=3
    # out.rank=3: run/manipulation/unique_last_axis_ties
    # rank=3: run/manipulation/unique_last_axis_ties
    # x.rank=3: run/manipulation/unique_last_axis_ties
  unsqueeze:
    except: axis.dtype=int32, axis=computed, form=unordered-axes
    # axis.dtype=int32: run/manipulation/unsqueeze_fed_axis
    # axis=computed: run/manipulation/unsqueeze_fed_axis
    # form=unordered-axes: run/manipulation/unsqueeze_in_turn
  unstack:
    except: x.size=open, x.size=open-inner
    # x.size=open: run/manipulation/unstack_open
    # x.size=open-inner: run/manipulation/unstack_open
  where:
    dtypes: bfloat16, bool, float16, float32, float64, int32, int64
  while:
    except: form=handed-variable
    # form=handed-variable: run/builtin/while_fibonacci
  yolo_box:
    except: iou_aware=true
    # iou_aware=true: run/detection/yolo_box_iou_aware

# No fact tells these failures from the passed cases:
#   run/control_flow/array_write_in_place
#   run/control_flow/create_array_basic
#   run/io/memcpy_d2h_basic
#   run/manipulation/slice_last_element
#   run/math/floor_divide_float_signs
