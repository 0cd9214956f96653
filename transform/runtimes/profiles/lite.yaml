# Derived from the results of pirkit's value cases. A comment names a case that failed.
version: 1
runtime:
  name: 'lite'
  title: 'Paddle Lite'
  version: '2.13rc0'
  release: 2.6
  dtypes: float32, int32, int64
  ranks: 1, 2, 3, 4, 5, 6, 7, 8, 9
ops:
  abs:
    dtypes: float32
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: form=after-arithmetic
    # form=after-arithmetic: run/patterns/chain_add_abs
    # dtype=int32: run/math/abs_small_int32
    # dtype=int64: run/math/abs_small_int64
    # dtype=int64: run/math/copysign_integers
  add:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: form=row-after-conv
    # form=row-after-conv: run/patterns/chain_conv_add_row
  anchor_generator:
  arange:
  argmax:
    except: flatten=true, flatten=true
    # flatten=true: run/reduction/argmax_flatten_keepdims
    # flatten=true: run/reduction/max_with_index_flatten
  argsort:
  array_length:
  array_read:
  array_to_tensor:
    except: axis=negative
    # axis=negative: run/control_flow/array_to_tensor_negative_axis
  array_write:
  assign:
    dtypes: bool, float32, int32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  assign_array:
  assign_out:
  assign_value:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  batch_norm:
    except: form=batch-statistics, data_format=NHWC
    # form=batch-statistics: run/nn/batch_norm_running_statistics
    # data_format=NHWC: run/nn/batch_norm_rank3_nhwc
  bilinear_interp:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: form=uneven-scale, interp_method=nearest, scale_tensor=given, out_size.dtype=int32 scale=changed
    # form=uneven-scale: run/convolution/bilinear_interp_halved_open_size
    # interp_method=nearest: run/convolution/bilinear_interp_as_nearest
    # scale_tensor=given: run/convolution/bilinear_interp_scale_tensor
    # out_size.dtype=int32 scale=changed: run/convolution/bilinear_interp_scale_and_out_size
  bitwise_and:
    dtypes: bool, float32, int32, int64
  bitwise_not:
    dtypes: bool, float32, int32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  box_coder:
  builtin.parameter:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  cast:
    dtypes: bool, float32, int32, int64, uint8
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: dtype=bool x.dtype=int64
    # dtype=bool x.dtype=int64: run/manipulation/cast_int64_to_bool
  clip:
    dtypes: float32
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    # dtype=int32: run/math/clip_integers
    # dtype=int64: run/math/clip_whole_bounds_int64
  concat:
  conv2d:
  conv2d_transpose:
    except: output_size.dtype=int64, output_size=list
    # output_size.dtype=int64: run/convolution/conv2d_transpose_fed_output_size
    # output_size=list: run/convolution/conv2d_transpose_fed_output_size
  cos:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  create_array:
  crf_decoding:
  crop:
    dtypes: float32, int32
    except: offsets=unequal, shape=negative, shape=unequal
    # dtype=int64: run/manipulation/crop_fed
    # offsets=unequal: run/manipulation/crop_open_size
    # shape=negative: run/manipulation/crop_open_size
    # shape=unequal: run/manipulation/crop_open_size
  cumsum:
  data:
    dtypes: bool, float32, int32, int64, uint8
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  depthwise_conv2d:
  distribute_fpn_proposals:
  divide:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  dropout:
  elementwise_pow:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  elu:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  embedding:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  empty_like:
  equal:
    dtypes: bool, float32, int32, int64
    except: x.dtype=bool, y.dtype=bool, form=stretched-comparison
    # x.dtype=bool: run/math/equal_bool
    # y.dtype=bool: run/math/equal_bool
    # form=stretched-comparison: run/math/equal_basic
  erf:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  exp:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  expand:
    dtypes: bool, float32, int32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: out.size=zero
    # out.size=zero: run/manipulation/expand_to_empty
  fc:
  fetch:
    dtypes: bool, float32, int32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  flatten:
  flip:
    dtypes: float32, int64
    except: axis=empty
    # dtype=int32: run/manipulation/flip_int32_rows
    # axis=empty: run/manipulation/flip_no_axis
  floor:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  floor_divide:
    except: form=of-integers
    # form=of-integers: run/math/floor_divide_basic
  full:
    dtypes: bool, float32, int32, int64
    except: form=inexact-integer
    # form=inexact-integer: run/manipulation/full_largest_int32
  full_batch_size_like:
  full_int_array:
  full_like:
    dtypes: bool, float32, int32, int64
    except: value=computed
    # value=computed: run/manipulation/full_like_fed_value
  full_with_tensor:
    dtypes: bool, float32, int32, int64
    except: form=converted-value
    # form=converted-value: run/manipulation/full_with_tensor_converts
  gather:
  gather_nd:
    dtypes: bool, float32, int32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  gather_tree:
  gelu:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: approximate=true
    # approximate=true: run/activation/gelu_approximate
  generate_proposals:
  greater_equal:
    dtypes: bool, float32, int32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: form=stretched-comparison
    # form=stretched-comparison: run/math/greater_equal_basic
  greater_than:
    dtypes: bool, float32, int32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: form=stretched-comparison
    # form=stretched-comparison: run/math/greater_than_basic
  grid_sample:
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    except: form=single-line
    # form=single-line: run/nn/grid_sample_one_row
    # rank=5: run/nn/grid_sample_volume
  group_norm:
    ranks: 1, 2, 4, 6, 7, 8, 9
    except: data_format=NHWC, x.rank=3, y.rank=3, x.rank=2, y.rank=2
    # rank=5: run/nn/group_norm_rank5
    # data_format=NHWC: run/nn/group_norm_nhwc
    # rank=3: run/nn/group_norm_plain
    # x.rank=3: run/nn/group_norm_plain
    # y.rank=3: run/nn/group_norm_plain
    # x.rank=2: run/nn/group_norm_rank2
    # y.rank=2: run/nn/group_norm_rank2
  gru_unit:
    except: origin_mode=true
    # origin_mode=true: run/nn/gru_unit_origin_mode
  hardsigmoid:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  hardswish:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: form=after-transposed
    # form=after-transposed: run/patterns/chain_open_upconv_hardswish
  if:
    dtypes: bool, float32, int32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  im2sequence:
  increment:
  index_select:
  instance_norm:
    ranks: 1, 2, 4, 5, 6, 7, 8, 9
    except: saved_mean=used, saved_variance=used, x.rank=3, y.rank=3
    # saved_mean=used: run/nn/instance_norm_statistics
    # saved_variance=used: run/nn/instance_norm_statistics
    # rank=3: run/nn/instance_norm_plain
    # x.rank=3: run/nn/instance_norm_plain
    # y.rank=3: run/nn/instance_norm_plain
  inverse:
  layer_norm:
    except: mean=used, variance=used, bias=absent, scale=absent
    # mean=used: run/nn/layer_norm_statistics
    # variance=used: run/nn/layer_norm_statistics
    # bias=absent: run/nn/layer_norm_plain
    # scale=absent: run/nn/layer_norm_plain
  leaky_relu:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: form=steep
    # form=steep: run/activation/leaky_relu_steep
  legacy_matmul:
  legacy_reshape:
  less_equal:
    dtypes: bool, float32, int32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: form=stretched-comparison
    # form=stretched-comparison: run/math/less_equal_basic
  less_than:
    dtypes: bool, float32, int32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: x.dtype=bool, y.dtype=bool, form=stretched-comparison
    # x.dtype=bool: run/math/less_than_bool
    # y.dtype=bool: run/math/less_than_bool
    # form=stretched-comparison: run/math/less_than_basic
  linspace:
  lod_reset:
  log:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  log_softmax:
  logical_and:
    dtypes: bool, float32, int32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: form=stretched-comparison
    # form=stretched-comparison: run/math/logical_and_basic
  logical_not:
    dtypes: bool, float32, int32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  logical_or:
    dtypes: bool, float32, int32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: form=stretched-comparison
    # form=stretched-comparison: run/math/logical_or_basic
  logical_xor:
    dtypes: bool, float32, int32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: form=stretched-comparison
    # form=stretched-comparison: run/math/logical_xor_basic
  matmul:
    dtypes: float32
    except: form=stretched-stacks, form=with-vector
    # form=stretched-stacks: run/linalg/matmul_broadcast
    # dtype=int32: run/linalg/matmul_int32
    # dtype=int64: run/linalg/matmul_int64
    # form=with-vector: run/linalg/matmul_transposed_matrix_vector
  matrix_nms:
  max:
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    # rank=5: run/reduction/max_rank_five
  max_pool2d_with_index:
    dtypes: float32, int64
    except: form=sliding-indices
    # form=sliding-indices: run/convolution/max_pool2d_with_index_basic
    # dtype=int32: run/convolution/max_pool2d_with_index_adaptive
  maximum:
  mean:
    dtypes: float32, int32
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    # dtype=int64: run/reduction/mean_integers
    # rank=5: run/reduction/mean_rank_five
  meshgrid:
  min:
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    # rank=5: run/reduction/min_rank_five
  minimum:
  mish:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: lambda=changed
    # lambda=changed: run/activation/mish_threshold
  multiclass_nms3:
  multiply:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  nearest_interp:
    ranks: 0, 1, 2, 3, 4, 6, 7, 8, 9
    # rank=5: run/convolution/nearest_interp_volume
  nonzero:
    dtypes: bool, float32, int32, int64
  norm:
    except: norm=used
    # norm=used: run/math/norm_basic
  not_equal:
    dtypes: bool, float32, int32, int64
    except: x.dtype=bool, y.dtype=bool, form=stretched-comparison
    # x.dtype=bool: run/math/not_equal_of_bool
    # y.dtype=bool: run/math/not_equal_of_bool
    # form=stretched-comparison: run/math/not_equal_basic
  one_hot:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  p_norm:
    except: porder=huge, form=odd-order
    # porder=huge: run/reduction/p_norm_largest
    # form=odd-order: run/reduction/p_norm_cubic
  pad:
    dtypes: float32, int32
    # dtype=int64: run/manipulation/pad_integers
  pad3d:
    dtypes: float32
    except: pad_value=changed
    # dtype=int32: run/manipulation/pad3d_circular_depth
    # dtype=int64: run/manipulation/pad3d_int64_rows
    # pad_value=changed: run/manipulation/pad3d_channels_last
  pixel_shuffle:
    except: data_format=NHWC
    # data_format=NHWC: run/nn/pixel_shuffle_channels_last
  pool2d:
    except: kernel_size.dtype=int64, kernel_size=computed, out.size=zero
    # kernel_size.dtype=int64: run/convolution/pool2d_fed_kernel
    # kernel_size=computed: run/convolution/pool2d_fed_kernel
    # out.size=zero: run/convolution/pool2d_no_place
  pow:
    dtypes: float32
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: form=whole-power
    # dtype=int32: run/math/pow_integers
    # dtype=int64: run/math/pow_small_int64
    # form=whole-power: run/math/pow_many_negatives
  prelu:
    except: mode=element
    # mode=element: run/activation/prelu_element
  print:
  prior_box:
  prod:
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    # rank=5: run/reduction/prod_rank_five
  reciprocal:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  relu:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  relu6:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  remainder:
    dtypes: int32, int64
    except: out.dtype=float32, x.dtype=float32, y.dtype=float32
    # dtype=float32: run/math/remainder_float_signs
    # out.dtype=float32: run/math/remainder_float_signs
    # x.dtype=float32: run/math/remainder_float_signs
    # y.dtype=float32: run/math/remainder_float_signs
  reshape:
    dtypes: bool, float32, int32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: out.rank=0, shape=empty
    # out.rank=0: run/manipulation/reshape_to_rank_0
    # shape=empty: run/manipulation/reshape_to_rank_0
  reverse:
  rnn:
    dtypes: float32, int32, int64, uint8
    except: form=lengths, form=states-of-layers, state=used, mode=RNN_RELU, mode=RNN_TANH
    # form=lengths: run/nn/rnn_empty_sequence
    # form=states-of-layers: run/nn/rnn_bidirectional_layers
    # state=used: run/nn/rnn_basic
    # mode=RNN_RELU: run/nn/rnn_relu_outputs
    # mode=RNN_TANH: run/nn/rnn_open_length
  roi_align:
  roll:
    dtypes: float32
    except: axis=empty
    # dtype=int64: run/manipulation/roll_backward
    # dtype=int32: run/manipulation/roll_int32_rows
    # axis=empty: run/manipulation/roll_flat
  rsqrt:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  scale:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: scale=computed
    # scale=computed: run/math/scale_fed
  scatter_nd_add:
    except: out.rank=1, x.rank=1
    # out.rank=1: run/manipulation/scatter_nd_add_batched
    # x.rank=1: run/manipulation/scatter_nd_add_batched
  select_input:
  sequence_mask:
  sequence_pool:
  set_value:
  set_value_with_tensor:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: form=long-values, decrease_axes=empty rank=0
    # form=long-values: run/manipulation/set_value_with_tensor_leading_ones
    # decrease_axes=empty rank=0: run/manipulation/set_value_with_tensor_one_number
  shape:
    dtypes: bool, float32, int32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  share_data:
  shuffle_channel:
  sigmoid:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  silu:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  sin:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  slice:
  slice_array_dense:
    except: starts.dtype=int64, starts=computed
    # starts.dtype=int64: run/manipulation/slice_array_dense_last
    # starts=computed: run/manipulation/slice_array_dense_last
  softmax:
  softplus:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  softsign:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  split:
    except: out.size=zero, sections.dtype=int64, sections=computed
    # out.size=zero: run/manipulation/split_empty_section
    # sections.dtype=int64: run/manipulation/split_fed_sections
    # sections=computed: run/manipulation/split_fed_sections
  split_with_num:
    except: axis.dtype=int32, axis=computed
    # axis.dtype=int32: run/manipulation/split_with_num_fed_axis
    # axis=computed: run/manipulation/split_with_num_fed_axis
  sqrt:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  square:
    dtypes: float32
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    # dtype=int32: run/math/square_small_int32
    # dtype=int64: run/math/square_small_int64
  squeeze:
    dtypes: bool, float32, int32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: axis.dtype=int64, axis=computed, x.rank=0
    # axis.dtype=int64: run/manipulation/squeeze_fed_axis
    # axis=computed: run/manipulation/squeeze_fed_axis
    # x.rank=0: run/manipulation/squeeze_rank_0
  stack:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  strided_slice:
    except: form=odd-backward, form=computed-bounds, out.size=zero
    # form=odd-backward: run/manipulation/strided_slice_backward_far_start
    # form=computed-bounds: run/manipulation/strided_slice_fed
    # out.size=zero: run/manipulation/strided_slice_empty
  subtract:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  sum:
    dtypes: float32, int64
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    except: axis.dtype=int64, axis=computed
    # dtype=int32: run/reduction/sum_of_int32
    # rank=5: run/reduction/sum_rank_five
    # axis.dtype=int64: run/reduction/sum_fed_axes
    # axis=computed: run/reduction/sum_fed_axes
  swish:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  tanh:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  temporal_shift:
    except: shift_ratio=changed
    # shift_ratio=changed: run/nn/temporal_shift_ratio
  thresholded_relu:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  tile:
    dtypes: bool, float32, int32, int64
  topk:
    dtypes: float32, int64
    except: out.dtype=int64, x.dtype=int64, largest=false
    # dtype=int32: run/manipulation/topk_int32_rows
    # out.dtype=int64: run/manipulation/topk_int64_rows
    # x.dtype=int64: run/manipulation/topk_int64_rows
    # largest=false: run/math/topk_smallest
  transpose:
  tril:
    dtypes: float32
    # dtype=int64: run/manipulation/tril_below
    # dtype=int32: run/manipulation/tril_int32_rows
  triu:
    dtypes: float32
    # dtype=int32: run/manipulation/triu_int32_rows
    # dtype=int64: run/manipulation/triu_below
  unbind:
    dtypes: float32, int64
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    except: axis=negative
    # dtype=int32: run/manipulation/unbind_int32_rows
    # rank=5: run/manipulation/unbind_keys_and_values
    # axis=negative: run/manipulation/unbind_last_axis
  unfold:
  unique:
    dtypes: float32, int64
    except: axis=changed, axis=negative, out.size=open-inner
    # dtype=int32: run/manipulation/unique_columns
    # axis=changed: run/manipulation/unique_last_axis_ties
    # axis=negative: run/manipulation/unique_last_axis_ties
    # out.size=open-inner: run/manipulation/unique_last_axis_ties
  unsqueeze:
    dtypes: bool, float32, int32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  unstack:
    dtypes: float32, int32
    # dtype=int64: run/manipulation/unstack_last_axis
  where:
    dtypes: bool, float32, int32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  while:
    dtypes: bool, float32, int32, int64
  yolo_box:
    except: form=oblong-grid, iou_aware=true
    # form=oblong-grid: run/detection/yolo_box_anchors_and_classes
    # iou_aware=true: run/detection/yolo_box_iou_aware

# No fact tells these failures from the passed cases:
#   run/control_flow/array_length_of_branch_result
#   run/detection/multiclass_nms3_counts
#   run/io/memcpy_basic
#   run/io/memcpy_d2h_basic
#   run/manipulation/arange_empty
#   run/manipulation/reshape_empty_kept_zero
#   run/manipulation/reshape_empty_open_size
#   run/math/floor_divide_float_signs
