# Derived from the results of pirkit's value cases. A comment names a case that failed.
version: 1
runtime:
  name: 'lite'
  title: 'Paddle Lite'
  version: '2.13rc0'
  release: 2.6
  dtypes: Undefined, bool, float32, int32, int64
  ranks: 0, 1, 2, 3, 4, 6, 7, 8, 9
ops:
  abs:
    dtypes: Undefined, bool, float32
    except: form=after-arithmetic
    # form=after-arithmetic: run/patterns/chain_add_abs
    # dtype=int64: run/math/abs_small_int64
    # dtype=int32: run/math/abs_small_int32
  add:
  anchor_generator:
  arange:
  argmax:
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    except: flatten=true
    # rank=0: run/reduction/argmax_flatten
    # flatten=true: run/reduction/argmax_flatten_keepdims
  argsort:
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    # rank=0: run/math/argsort_rank_zero
  array_length:
  array_read:
  array_to_tensor:
    except: axis=negative
    # axis=negative: run/control_flow/array_to_tensor_negative_axis
  array_write:
  assign:
  assign_array:
  assign_out:
  assign_value:
    dtypes: Undefined, float32, int32, int64
    # dtype=bool: run/manipulation/assign_value_bool
  batch_norm:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: data_format=NHWC, mean_out=used, momentum=changed, variance_out=used, trainable_statistics=true
    # data_format=NHWC: run/nn/batch_norm_rank3_nhwc
    # mean_out=used: run/nn/batch_norm_running_statistics
    # momentum=changed: run/nn/batch_norm_running_statistics
    # variance_out=used: run/nn/batch_norm_running_statistics
    # trainable_statistics=true: run/nn/batch_norm_trainable_statistics
  bilinear_interp:
    except: scale=unequal, interp_method=nearest, scale_tensor=given, out_size.dtype=int32 scale=changed
    # scale=unequal: run/convolution/bilinear_interp_one_size_same
    # interp_method=nearest: run/convolution/bilinear_interp_as_nearest
    # scale_tensor=given: run/convolution/bilinear_interp_scale_tensor
    # out_size.dtype=int32 scale=changed: run/convolution/bilinear_interp_scale_and_out_size
  bitwise_and:
  bitwise_not:
  box_coder:
  builtin.parameter:
  cast:
  clip:
    dtypes: Undefined, bool, float32
    # dtype=int32: run/math/clip_integers
    # dtype=int64: run/math/clip_whole_bounds_int64
  concat:
    dtypes: Undefined, float32, int32, int64
    # dtype=bool: run/manipulation/concat_bool
  conv2d:
  conv2d_transpose:
  cos:
  create_array:
  crf_decoding:
  crop:
    dtypes: Undefined, bool, float32, int32
    except: offsets=unequal, shape=negative, shape=unequal
    # dtype=int64: run/manipulation/crop_fed
    # offsets=unequal: run/manipulation/crop_open_size
    # shape=negative: run/manipulation/crop_open_size
    # shape=unequal: run/manipulation/crop_open_size
  cumsum:
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    # rank=0: run/reduction/cumsum_rank_zero
  data:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
  depthwise_conv2d:
  distribute_fpn_proposals:
  divide:
  dropout:
  elementwise_pow:
  elu:
  embedding:
  empty_like:
  equal:
    except: x.dtype=bool, y.dtype=bool, form=stretched-comparison rank=1
    # x.dtype=bool: run/math/equal_bool
    # y.dtype=bool: run/math/equal_bool
    # form=stretched-comparison rank=1: run/math/equal_basic
  erf:
  exp:
  expand:
    except: out.size=zero
    # out.size=zero: run/manipulation/expand_to_empty
  fc:
  fetch:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: dtype=int64 out.rank=0
    # dtype=int64 out.rank=0: run/manipulation/slice_of_shape
  flatten:
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    # rank=0: run/manipulation/flatten_rank_0
  flip:
    dtypes: Undefined, float32, int32, int64
    except: axis=empty
    # dtype=bool: run/manipulation/flip_bool
    # axis=empty: run/manipulation/flip_no_axis
  floor:
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    # rank=0: run/nn/dropout_training
  floor_divide:
    dtypes: Undefined, bool, float32
    # dtype=int32: run/math/floor_divide_old
    # dtype=int64: run/math/floor_divide_basic
  full:
  full_batch_size_like:
  full_int_array:
  full_like:
    except: out.size=open, out.size=open-inner, value=computed, x.size=open, x.size=open-inner
    # out.size=open: run/manipulation/full_like_fed_value
    # out.size=open-inner: run/manipulation/full_like_fed_value
    # value=computed: run/manipulation/full_like_fed_value
    # x.size=open: run/manipulation/full_like_fed_value
    # x.size=open-inner: run/manipulation/full_like_fed_value
  full_with_tensor:
    dtypes: Undefined, bool, float32, int64
    # dtype=int32: run/manipulation/full_with_tensor_converts
  gather:
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    # rank=0: run/manipulation/gather_scalar_index
  gather_nd:
  gather_tree:
  gelu:
    except: approximate=true
    # approximate=true: run/activation/gelu_approximate
  generate_proposals:
  greater_equal:
    except: form=stretched-comparison dtype=float32
    # form=stretched-comparison dtype=float32: run/math/greater_equal_basic
  greater_than:
    except: form=stretched-comparison dtype=float32
    # form=stretched-comparison dtype=float32: run/math/greater_than_basic
  grid_sample:
  group_norm:
    ranks: 0, 1, 2, 4, 6, 7, 8, 9
    except: data_format=NHWC, bias=absent, x.rank=3, y.rank=3, x.rank=2, y.rank=2
    # data_format=NHWC: run/nn/group_norm_nhwc
    # bias=absent: run/nn/group_norm_plain
    # rank=3: run/nn/group_norm_plain
    # x.rank=3: run/nn/group_norm_plain
    # y.rank=3: run/nn/group_norm_plain
    # x.rank=2: run/nn/group_norm_rank2
    # y.rank=2: run/nn/group_norm_rank2
  gru_unit:
    except: origin_mode=true
    # origin_mode=true: run/nn/gru_unit_origin_mode
  hardsigmoid:
  hardswish:
  if:
  im2sequence:
  increment:
  index_select:
  instance_norm:
    ranks: 0, 1, 2, 4, 6, 7, 8, 9
    except: saved_mean=used, saved_variance=used, bias=absent, scale=absent, x.rank=3, y.rank=3
    # saved_mean=used: run/nn/instance_norm_statistics
    # saved_variance=used: run/nn/instance_norm_statistics
    # bias=absent: run/nn/instance_norm_plain
    # rank=3: run/nn/instance_norm_plain
    # scale=absent: run/nn/instance_norm_plain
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
  legacy_matmul:
  legacy_reshape:
  less_equal:
    except: form=stretched-comparison dtype=float32
    # form=stretched-comparison dtype=float32: run/math/less_equal_basic
  less_than:
    except: x.dtype=bool, y.dtype=bool, form=stretched-comparison dtype=float32
    # x.dtype=bool: run/math/less_than_bool
    # y.dtype=bool: run/math/less_than_bool
    # form=stretched-comparison dtype=float32: run/math/less_than_basic
  linspace:
  lod_reset:
  log:
  log_softmax:
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    # rank=0: run/activation/log_softmax_rank_zero
  logical_and:
  logical_not:
  logical_or:
  logical_xor:
    ranks: 0, 2, 3, 4, 6, 7, 8, 9
    except: y.rank=1
    # rank=1: run/math/logical_xor_basic
    # y.rank=1: run/math/logical_xor_basic
  matmul:
    dtypes: Undefined, bool, float32
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    except: form=stretched-stacks, form=with-vector transpose_x=true, form=with-vector out.rank=2
    # form=stretched-stacks: run/linalg/matmul_broadcast
    # rank=0: run/linalg/matmul_paddle2
    # dtype=int32: run/linalg/matmul_int32
    # dtype=int64: run/linalg/matmul_int64
    # form=with-vector transpose_x=true: run/linalg/matmul_transposed_matrix_vector
    # form=with-vector out.rank=2: run/linalg/matmul_vector_stack
  matrix_nms:
  max:
  maximum:
  mean:
    dtypes: Undefined, float32, int32
    except: x.rank=1, axis=empty x.size=open
    # dtype=bool: run/reduction/mean_bool
    # dtype=int64: run/reduction/mean_integers
    # x.rank=1: run/reduction/mean_vector
    # axis=empty x.size=open: run/reduction/mean_whole_open
  meshgrid:
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    # rank=0: run/manipulation/meshgrid_scalar
  min:
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    # rank=0: run/reduction/min_vector
  minimum:
  mish:
    except: lambda=changed
    # lambda=changed: run/activation/mish_threshold
  multiclass_nms3:
  multiply:
    dtypes: Undefined, float32, int32, int64
    # dtype=bool: run/math/multiply_bool
  nearest_interp:
  nonzero:
  norm:
    except: norm=used
    # norm=used: run/math/norm_basic
  not_equal:
    except: dtype=int64 rank=1
    # dtype=int64 rank=1: run/math/not_equal_basic
  one_hot:
  p_norm:
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    except: porder=huge, axis=zero, porder=one, axis=changed porder=changed
    # rank=0: run/reduction/p_norm_asvector
    # porder=huge: run/reduction/p_norm_largest
    # axis=zero: run/reduction/p_norm_one
    # porder=one: run/reduction/p_norm_one
    # axis=changed porder=changed: run/reduction/p_norm_cubic
  pad:
    dtypes: Undefined, bool, float32, int32
    # dtype=int64: run/manipulation/pad_integers
  pad3d:
    dtypes: Undefined, bool, float32, int64
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: pad_value=changed
    # dtype=int32: run/manipulation/pad3d_circular_depth
    # pad_value=changed: run/manipulation/pad3d_channels_last
  pixel_shuffle:
    except: data_format=NHWC
    # data_format=NHWC: run/nn/pixel_shuffle_channels_last
  pool2d:
    except: kernel_size.dtype=int64, kernel_size=computed, out.size=open-inner, out.size=zero
    # kernel_size.dtype=int64: run/convolution/pool2d_fed_kernel
    # kernel_size=computed: run/convolution/pool2d_fed_kernel
    # out.size=open-inner: run/convolution/pool2d_fed_kernel
    # out.size=zero: run/convolution/pool2d_no_place
  pow:
    dtypes: Undefined, bool, float32
    # dtype=int32: run/math/pow_integers
    # dtype=int64: run/math/pow_small_int64
  prelu:
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    except: mode=element
    # rank=0: run/activation/prelu_rank_zero
    # mode=element: run/activation/prelu_element
  print:
  prior_box:
  prod:
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    # rank=0: run/reduction/prod_vector
  reciprocal:
  relu:
  relu6:
  remainder:
    dtypes: Undefined, bool, int32, int64
    except: out.dtype=float32, x.dtype=float32, y.dtype=float32
    # dtype=float32: run/math/remainder_float_signs
    # out.dtype=float32: run/math/remainder_float_signs
    # x.dtype=float32: run/math/remainder_float_signs
    # y.dtype=float32: run/math/remainder_float_signs
  reshape:
    ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: out.rank=0, shape=empty, out.size=open-inner x.rank=2, shape=negative x.rank=2
    # out.rank=0: run/manipulation/reshape_to_rank_0
    # shape=empty: run/manipulation/reshape_to_rank_0
    # out.size=open-inner x.rank=2: run/manipulation/reshape_listed_shape
    # shape=negative x.rank=2: run/manipulation/reshape_empty_open_size
  reverse:
  roi_align:
  roll:
    dtypes: Undefined, bool, float32, int32
    except: axis=empty
    # dtype=int64: run/manipulation/roll_backward
    # axis=empty: run/manipulation/roll_flat
  rsqrt:
  scale:
    except: scale=computed
    # scale=computed: run/math/scale_fed
  scatter_nd_add:
    except: out.dtype=int64, updates.dtype=int64, x.dtype=int64
    # out.dtype=int64: run/manipulation/scatter_nd_add_batched
    # updates.dtype=int64: run/manipulation/scatter_nd_add_batched
    # x.dtype=int64: run/manipulation/scatter_nd_add_batched
  select_input:
  sequence_mask:
    dtypes: Undefined, float32, int32, int64
    # dtype=bool: run/sequence/sequence_mask_cut
  sequence_pool:
  set_value:
    dtypes: Undefined, float32, int32, int64
    # dtype=bool: run/manipulation/set_value_bool
  set_value_with_tensor:
    dtypes: Undefined, bool, float32, int32
    except: none_axes=empty values.rank=3
    # dtype=int64: run/manipulation/set_value_with_tensor_scalar
    # none_axes=empty values.rank=3: run/manipulation/set_value_with_tensor_leading_ones
  shape:
  share_data:
  shuffle_channel:
  sigmoid:
  silu:
  sin:
  slice:
    dtypes: Undefined, float32, int32, int64
    # dtype=bool: run/manipulation/slice_bool
  slice_array_dense:
    except: starts.dtype=int64, starts=computed
    # starts.dtype=int64: run/manipulation/slice_array_dense_last
    # starts=computed: run/manipulation/slice_array_dense_last
  softmax:
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    # rank=0: run/activation/softmax_rank_zero
  softplus:
  softsign:
  split:
    except: sections.dtype=int64, out.size=zero
    # sections.dtype=int64: run/manipulation/split_fed_sections
    # out.size=zero: run/manipulation/split_empty_section
  split_with_num:
    dtypes: Undefined, float32, int64
    # dtype=bool: run/manipulation/split_with_num_one
    # dtype=int32: run/manipulation/split_with_num_fed_axis
  sqrt:
  square:
    dtypes: Undefined, bool, float32
    # dtype=int32: run/math/square_small_int32
    # dtype=int64: run/math/square_small_int64
  squeeze:
    except: axis.dtype=int64, axis=computed, x.rank=0
    # axis.dtype=int64: run/manipulation/squeeze_fed_axis
    # axis=computed: run/manipulation/squeeze_fed_axis
    # x.rank=0: run/manipulation/squeeze_rank_0
  stack:
    dtypes: Undefined, float32, int32, int64
    # dtype=bool: run/manipulation/stack_one
  strided_slice:
    dtypes: Undefined, bool, float32, int32
    except: out.size=open, out.size=zero, starts=negative strides=negative
    # dtype=int64: run/manipulation/strided_slice_backward_far_start
    # out.size=open: run/manipulation/strided_slice_fed
    # out.size=zero: run/manipulation/strided_slice_empty
    # starts=negative strides=negative: run/manipulation/strided_slice_far_start_old
  subtract:
  sum:
    dtypes: Undefined, bool, float32
    except: axis.dtype=int64, axis=computed, x.rank=0, x.rank=1, axis=empty x.size=open
    # dtype=int64: run/reduction/nansum_int32
    # dtype=int32: run/reduction/sum_dtype
    # axis.dtype=int64: run/reduction/sum_fed_axes
    # axis=computed: run/reduction/sum_fed_axes
    # x.rank=0: run/reduction/sum_rank_zero
    # x.rank=1: run/reduction/max_vector
    # axis=empty x.size=open: run/reduction/max_whole_open
  swish:
  tanh:
  temporal_shift:
    except: shift_ratio=changed
    # shift_ratio=changed: run/nn/temporal_shift_ratio
  thresholded_relu:
  tile:
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    # rank=0: run/manipulation/tile_rank_0
  topk:
    ranks: 1, 2, 3, 4, 6, 7, 8, 9
    except: indices.size=open, k.dtype=int32, k=computed, out.dtype=int64, out.size=open, x.dtype=int64, largest=false
    # rank=0: run/math/topk_rank_zero
    # indices.size=open: run/math/topk_fed
    # k.dtype=int32: run/math/topk_fed
    # k=computed: run/math/topk_fed
    # out.dtype=int64: run/math/topk_fed
    # out.size=open: run/math/topk_fed
    # x.dtype=int64: run/math/topk_fed
    # largest=false: run/math/topk_smallest
  transpose:
    dtypes: Undefined, float32, int32, int64
    ranks: 1, 2, 3, 4, 5, 6, 7, 8, 9
    # dtype=bool: run/manipulation/transpose_bool
    # rank=0: run/manipulation/transpose_rank_0
  tril:
    dtypes: Undefined, float32, int32
    # dtype=bool: run/manipulation/tril_bool
    # dtype=int64: run/manipulation/tril_below
  triu:
    dtypes: Undefined, float32, int32
    # dtype=bool: run/manipulation/triu_bool
    # dtype=int64: run/manipulation/triu_below
  unbind:
    dtypes: Undefined, float32, int32, int64
    # dtype=bool: run/manipulation/unbind_negative_axis
  unfold:
  unique:
    dtypes: Undefined, bool, float32, int64
    except: axis=changed, axis=negative, out.size=open-inner
    # dtype=int32: run/manipulation/unique_columns
    # axis=changed: run/manipulation/unique_last_axis_ties
    # axis=negative: run/manipulation/unique_last_axis_ties
    # out.size=open-inner: run/manipulation/unique_last_axis_ties
  unsqueeze:
  unstack:
    dtypes: Undefined, bool, float32, int32
    # dtype=int64: run/manipulation/unstack_last_axis
  where:
  while:
  yolo_box:
    except: iou_aware=true, class_num=changed
    # iou_aware=true: run/detection/yolo_box_iou_aware
    # class_num=changed: run/detection/yolo_box_anchors_and_classes

# No fact tells these failures from the passed cases:
#   run/activation/leaky_relu_steep
#   run/control_flow/array_length_of_branch_result
#   run/detection/multiclass_nms3_counts
#   run/io/memcpy_basic
#   run/io/memcpy_d2h_basic
#   run/manipulation/arange_empty
#   run/manipulation/reshape_empty_kept_zero
#   run/manipulation/strided_slice_far_end_old
#   run/math/floor_divide_float_signs
#   run/math/logical_and_basic
#   run/math/logical_and_column_and_row
#   run/math/logical_or_basic
#   run/math/logical_or_column_and_row
#   run/math/logical_xor_column_and_row
#   run/nn/batch_norm_training
#   run/nn/batch_norm_training_one_element
#   run/nn/grid_sample_one_row
#   run/patterns/chain_conv_add_row
#   run/reduction/sum_all
