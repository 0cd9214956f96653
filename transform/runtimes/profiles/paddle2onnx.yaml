# Derived from the results of pirkit's value cases. A comment names a case that failed.
version: 1
runtime:
  name: 'paddle2onnx'
  title: 'Paddle2ONNX'
  version: '2.1.0'
  release: 3.0
  dtypes: bool, float16, float32, int32, int64
  ranks: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
ops:
  abs:
  acos:
  add:
    dtypes: bool, float16, float32, float64, int32, int64
    except: form=in-place, form=in-place
    # form=in-place: run/math/add_in_place
    # form=in-place: run/builtin/if_writes_outer_false
  add_n:
  all:
    except: form=to-number
    # form=to-number: run/reduction/all_of_open_vector
  any:
    except: form=to-number
    # form=to-number: run/reduction/any_of_open_vector
  arange:
    dtypes: bool, float16, float32, float64, int32, int64
    except: dtype=int64 end.dtype=float32
    # dtype=int64 end.dtype=float32: run/manipulation/arange_converts_bounds
  argmax:
    except: x.rank=0
    # x.rank=0: run/reduction/argmax_rank_zero
  argmin:
  argsort:
    ranks: 1, 2, 3, 4, 5, 6, 7, 8, 9
    # rank=0: run/math/argsort_rank_zero
  asin:
  assign:
  assign_out:
  assign_value:
    dtypes: float16, float32, float64, int32, int64
    # dtype=bool: run/manipulation/assign_value_bool
  atan:
  batch_norm:
    dtypes: bool, float16, float32, float64, int32, int64
    except: data_format=NHWC, mean_out=used, variance_out=used, saved_mean=used, saved_variance=used, form=batch-statistics
    # data_format=NHWC: run/nn/batch_norm_nhwc
    # mean_out=used: run/nn/batch_norm_running_statistics
    # variance_out=used: run/nn/batch_norm_running_statistics
    # saved_mean=used: run/nn/batch_norm_saved_statistics
    # saved_variance=used: run/nn/batch_norm_saved_statistics
    # form=batch-statistics: run/nn/batch_norm_training
  bicubic_interp:
    except: form=one-pixel, data_format=NHWC
    # form=one-pixel: run/convolution/bicubic_interp_one_pixel
    # data_format=NHWC: run/convolution/bicubic_interp_nhwc
  bilinear_interp:
    except: form=one-pixel, data_format=NHWC, interp_method=nearest, out_size.dtype=int32 scale=changed
    # form=one-pixel: run/convolution/bilinear_interp_one_pixel
    # data_format=NHWC: run/convolution/bilinear_interp_nhwc
    # interp_method=nearest: run/convolution/bilinear_interp_as_nearest
    # out_size.dtype=int32 scale=changed: run/convolution/bilinear_interp_scale_and_out_size
  bitwise_and:
  bitwise_not:
    dtypes: bool, float16, float32, int32, int64, uint8
  bitwise_or:
  bitwise_xor:
  bmm:
    dtypes: bool, float16, float32, float64, int32, int64
  builtin.parameter:
    dtypes: bool, float16, float32, float64, int32, int64
  cast:
    dtypes: bfloat16, bool, float16, float32, int32, int64, uint8
  ceil:
    dtypes: bool, float16, float32, float64, int32, int64
  clip:
    dtypes: bool, float16, float32, float64, int32, int64
  concat:
    dtypes: bool, float16, float32, float64, int32, int64, uint8
    except: axis.dtype=int32, axis=computed
    # axis.dtype=int32: run/manipulation/concat_fed_axis
    # axis=computed: run/manipulation/concat_fed_axis
  conv2d:
    except: form=dilated-same, data_format=NHWC
    # form=dilated-same: run/convolution/conv2d_same_dilated
    # data_format=NHWC: run/convolution/conv2d_nhwc
  conv2d_transpose:
    dtypes: bool, float16, float32, float64, int32, int64
    except: form=output-size, data_format=NHWC, padding_algorithm=SAME
    # form=output-size: run/convolution/conv2d_transpose_fed_output_size
    # data_format=NHWC: run/convolution/conv2d_transpose_nhwc
    # padding_algorithm=SAME: run/convolution/conv2d_transpose_same
  conv3d:
    except: data_format=NDHWC, data_format=NDHWC
    # data_format=NDHWC: run/convolution/conv3d_ndhwc
    # data_format=NDHWC: run/convolution/depthwise_conv3d_bias_settings
  conv3d_transpose:
    except: form=output-size, data_format=NCDHW, data_format=AnyLayout
    # form=output-size: run/convolution/conv3d_transpose_output_size
    # data_format=NCDHW: run/convolution/conv3d_transpose_basic
    # data_format=AnyLayout: run/convolution/conv3d_transpose_any_layout
  cos:
  cosh:
  cross_entropy_with_softmax:
    except: use_softmax=false, numeric_stable_mode=false
    # use_softmax=false: run/loss/cross_entropy_with_softmax_impossible
    # numeric_stable_mode=false: run/loss/cross_entropy_with_softmax_far
  cumsum:
    except: exclusive=true, reverse=true
    # exclusive=true: run/reduction/cumsum_exclusive
    # reverse=true: run/reduction/cumsum_reverse
  data:
    dtypes: bool, float16, float32, float64, int32, int64, uint8
  deformable_conv:
    dtypes: bool, float16, float32, float64, int32, int64
    except: deformable_groups=changed, mask=absent
    # deformable_groups=changed: run/convolution/deformable_conv_deformable_groups
    # mask=absent: run/convolution/deformable_conv_no_mask
  depthwise_conv2d:
    except: data_format=NHWC, data_format=NHWC
    # data_format=NHWC: run/convolution/depthwise_conv2d_nhwc
    # data_format=NHWC: run/convolution/depthwise_conv2d_bias_settings
  depthwise_conv2d_transpose:
    except: form=output-size, data_format=NHWC, padding_algorithm=SAME
    # form=output-size: run/convolution/depthwise_conv2d_transpose_output_size
    # data_format=NHWC: run/convolution/depthwise_conv2d_transpose_nhwc_same
    # padding_algorithm=SAME: run/convolution/depthwise_conv2d_transpose_nhwc_same
  divide:
    dtypes: bool, float16, float32, float64, int32, int64
    except: dtype=float64 dtype=float32
    # dtype=float64 dtype=float32: run/math/divide_unlike_floats
  dropout:
    except: mode=downscale_in_infer
    # mode=downscale_in_infer: run/nn/dropout_downscale_float32
  einsum:
    dtypes: bool, float16, float32, float64, int32, int64
  elementwise_pow:
  elu:
  embedding:
    dtypes: bool, float16, float32, float64, int32, int64
  empty:
    dtypes: bool, float16, float32, float64, int32, int64
  equal:
  erf:
    dtypes: bool, float16, float32, float64, int32, int64
  exp:
    dtypes: bool, float16, float32, float64, int32
    # dtype=int64: run/math/exp_integers
  expand:
    except: out.size=zero, shape.rank=0, shape=list
    # out.size=zero: run/manipulation/expand_to_empty
    # shape.rank=0: run/manipulation/expand_listed_shape
    # shape=list: run/manipulation/expand_listed_shape
  expand_as:
    except: out.size=open, target_shape=negative, y.size=open
    # out.size=open: run/manipulation/expand_as_open_batch
    # target_shape=negative: run/manipulation/expand_as_open_batch
    # y.size=open: run/manipulation/expand_as_open_batch
  eye:
    except: num_columns=negative, out.size=zero
    # num_columns=negative: run/manipulation/eye_basic
    # out.size=zero: run/manipulation/eye_empty
  fetch:
    dtypes: bool, float16, float32, float64, int32, int64, uint8
    except: form=port-as-output, form=repeated-output
    # form=port-as-output: run/io/fetch_basic
    # form=repeated-output: run/io/fetch_result_twice
  flatten:
    except: form=in-place
    # form=in-place: run/manipulation/flatten_in_place
  flip:
    except: axis=empty, out.size=open-inner, x.size=open-inner, out.size=open axis=zero
    # axis=empty: run/manipulation/flip_no_axis
    # out.size=open-inner: run/manipulation/flip_open
    # x.size=open-inner: run/manipulation/flip_open
    # out.size=open axis=zero: run/manipulation/flip_open_axis
  floor:
    dtypes: bool, float16, float32, float64, int32, int64
  floor_divide:
  full:
    dtypes: bool, float32, float64, int32, int64
    except: form=in-place
    # dtype=float16: run/manipulation/full_float16
    # form=in-place: run/manipulation/full_in_place
  full_int_array:
  full_like:
    dtypes: bool, float16, float32, float64, int32, int64
  full_with_tensor:
    except: shape.rank=0, shape=list
    # shape.rank=0: run/manipulation/full_with_tensor_listed_shape
    # shape=list: run/manipulation/full_with_tensor_listed_shape
  gather:
    dtypes: bool, float16, float32, float64, int32, int64
    except: axis.dtype=int64, axis=computed, index.rank=2
    # axis.dtype=int64: run/manipulation/gather_fed_axis
    # axis=computed: run/manipulation/gather_fed_axis
    # index.rank=2: run/manipulation/gather_column_index
  gather_nd:
  gaussian:
    dtypes: bool, float16, float32, float64, int32, int64
  gelu:
    dtypes: bool, float16, float32, float64, int32, int64
    except: approximate=true
    # approximate=true: run/activation/gelu_approximate
  greater_equal:
    dtypes: bool, float16, float32, float64, int32, int64
  greater_than:
    dtypes: bool, float16, float32, float64, int32, int64
  grid_sample:
    dtypes: bool, float16, float32, float64, int32, int64
  group_norm:
    ranks: 0, 1, 4, 6, 7, 8, 9
    except: data_format=NHWC, mean=used, variance=used, x.rank=3, y.rank=3, x.rank=2, y.rank=2, bias=given scale=absent
    # rank=5: run/nn/group_norm_rank5
    # data_format=NHWC: run/nn/group_norm_nhwc
    # mean=used: run/nn/group_norm_statistics
    # variance=used: run/nn/group_norm_statistics
    # rank=3: run/nn/group_norm_plain
    # x.rank=3: run/nn/group_norm_plain
    # y.rank=3: run/nn/group_norm_plain
    # rank=2: run/nn/group_norm_rank2
    # x.rank=2: run/nn/group_norm_rank2
    # y.rank=2: run/nn/group_norm_rank2
    # bias=given scale=absent: run/nn/group_norm_bias_only
  hardshrink:
  hardsigmoid:
  hardswish:
  hardtanh:
    except: form=other-bounds
    # form=other-bounds: run/activation/hardtanh_basic
  if:
  index_put:
    except: form=intricate-mask, form=in-place, out.dtype=bool, value.dtype=bool, x.dtype=bool, dtype=int64 indices.rank=2
    # form=intricate-mask: run/manipulation/index_put_mask
    # form=in-place: run/manipulation/index_put_in_place
    # out.dtype=bool: run/manipulation/index_put_in_place
    # value.dtype=bool: run/manipulation/index_put_in_place
    # x.dtype=bool: run/manipulation/index_put_in_place
    # dtype=int64 indices.rank=2: run/manipulation/index_put_broadcast_indices
  index_sample:
  index_select:
  instance_norm:
    except: saved_mean=used, saved_variance=used
    # saved_mean=used: run/nn/instance_norm_statistics
    # saved_variance=used: run/nn/instance_norm_statistics
  isfinite:
  isinf:
  isnan:
  layer_norm:
    except: mean=used, variance=used
    # mean=used: run/nn/layer_norm_statistics
    # variance=used: run/nn/layer_norm_statistics
  leaky_relu:
  less_equal:
  less_than:
    except: x.dtype=bool, y.dtype=bool, dtype=int64 dtype=float32
    # x.dtype=bool: run/math/less_than_bool
    # y.dtype=bool: run/math/less_than_bool
    # dtype=int64 dtype=float32: run/math/less_than_float_and_integer
  linear_interp:
    except: data_format=NHWC, scale_tensor=given
    # data_format=NHWC: run/convolution/linear_interp_channels_last
    # scale_tensor=given: run/convolution/linear_interp_scale_in_double
  linspace:
    dtypes: bool, float16, float32, float64, int32, int64
    except: out.dtype=int32
    # out.dtype=int32: run/manipulation/linspace_integers
  log:
    dtypes: bool, float16, float32, int64
    # dtype=int32: run/math/log_integers
  log10:
  log1p:
  log2:
  log_softmax:
  logical_and:
  logical_not:
  logical_or:
  logical_xor:
  logsigmoid:
  logsumexp:
  masked_select:
    ranks: 1, 2, 3, 4, 5, 6, 7, 8, 9
    # rank=0: run/manipulation/masked_select_rank_0
  matmul:
    dtypes: bool, float16, float32, float64, int32, int64
    except: form=with-vector, dtype=float64 dtype=float32
    # form=with-vector: run/linalg/matmul_transposed_matrix_vector
    # dtype=float64 dtype=float32: run/linalg/matmul_promotes
  max:
    except: form=to-number
    # form=to-number: run/reduction/max_to_scalar
  max_pool2d_with_index:
    dtypes: bool, float16, float32, int64
    except: form=sliding-indices, form=uneven-windows
    # form=sliding-indices: run/convolution/max_pool2d_with_index_basic
    # form=uneven-windows: run/convolution/max_pool2d_with_index_open_size
    # dtype=int32: run/convolution/max_pool2d_with_index_adaptive
  max_pool3d_with_index:
    dtypes: bool, float16, float32, int64
    except: form=sliding-indices, form=uneven-windows
    # form=sliding-indices: run/convolution/max_pool3d_with_index_basic
    # form=uneven-windows: run/convolution/max_pool3d_with_index_overlapping
    # dtype=int32: run/convolution/max_pool3d_with_index_adaptive
  maximum:
    ranks: 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: dtype=int32 dtype=int64
    # rank=0: run/math/maximum_of_two_numbers
    # dtype=int32 dtype=int64: run/math/maximum_unlike_integers
  mean:
    dtypes: float16, float32, float64, int32, int64
    except: form=to-number
    # form=to-number: run/math/clip_computed_bounds
    # dtype=bool: run/reduction/mean_bool
  meshgrid:
    ranks: 1, 2, 3, 4, 5, 6, 7, 8, 9
    # rank=0: run/manipulation/meshgrid_scalar
  min:
    except: form=to-number
    # form=to-number: run/reduction/min_to_scalar
  minimum:
    ranks: 1, 2, 3, 4, 5, 6, 7, 8, 9
    # rank=0: run/math/minimum_of_two_numbers
  mish:
    except: lambda=changed
    # lambda=changed: run/activation/mish_threshold
  multiclass_nms3:
    except: background_label=changed, nms_threshold=changed, keep_top_k=positive, nms_top_k=positive
    # background_label=changed: run/detection/multiclass_nms3_batch
    # nms_threshold=changed: run/detection/multiclass_nms3_eta
    # keep_top_k=positive: run/detection/multiclass_nms3_keep_top_k
    # nms_top_k=positive: run/detection/multiclass_nms3_nms_top_k
  multiply:
    dtypes: bool, float16, float32, float64, int32, int64
  mv:
    dtypes: bool, float16, float32, float64, int32, int64
  nearest_interp:
    dtypes: bool, float16, float32, int32, int64, uint8
    except: form=rounded-pixel, data_format=NHWC, scale=empty scale_tensor=given
    # form=rounded-pixel: run/convolution/nearest_interp_int64_sizes
    # data_format=NHWC: run/convolution/nearest_interp_nhwc
    # scale=empty scale_tensor=given: run/convolution/nearest_interp_one_scale_tensor
  nonzero:
  not_equal:
  numel:
  one_hot:
    ranks: 1, 2, 3, 4, 5, 6, 7, 8, 9
    # rank=0: run/nn/one_hot_rank_0
  p_norm:
    dtypes: bool, float16, float32, float64, int32, int64
    except: form=to-number, porder=huge, form=odd-order
    # form=to-number: run/reduction/p_norm_asvector
    # porder=huge: run/reduction/p_norm_largest
    # form=odd-order: run/reduction/p_norm_zero
  pad:
    dtypes: bool, float16, float32, int32
    # dtype=int64: run/manipulation/pad_integers
  pad3d:
  partial_concat:
  partial_sum:
  pixel_shuffle:
    except: data_format=NHWC
    # data_format=NHWC: run/nn/pixel_shuffle_channels_last
  pool2d:
    dtypes: bool, float16, float32, float64, int32, int64
    except: form=uneven-windows, form=uneven-padding, form=window-outside, data_format=NHWC, kernel_size.dtype=int64, kernel_size=computed, out.size=zero, adaptive=true pooling_type=max
    # form=uneven-windows: run/convolution/pool2d_adaptive_larger
    # form=uneven-padding: run/convolution/pool2d_four_paddings_inclusive
    # form=window-outside: run/convolution/pool2d_window_outside
    # data_format=NHWC: run/convolution/pool2d_nhwc_adaptive
    # kernel_size.dtype=int64: run/convolution/pool2d_fed_kernel
    # kernel_size=computed: run/convolution/pool2d_fed_kernel
    # out.size=zero: run/convolution/pool2d_no_place
    # adaptive=true pooling_type=max: run/convolution/pool2d_adaptive_max
  pool3d:
    except: form=uneven-windows, data_format=NDHWC
    # form=uneven-windows: run/convolution/pool3d_adaptive_overlapping
    # data_format=NDHWC: run/convolution/pool3d_ndhwc
  pow:
    dtypes: bool, float16, float32
    # dtype=int32: run/math/pow_integers
    # dtype=int64: run/math/pow_small_int64
  prelu:
    ranks: 1, 2, 3, 4, 5, 6, 7, 8, 9
    except: data_format=NHWC
    # rank=0: run/activation/prelu_rank_zero
    # data_format=NHWC: run/activation/prelu_channels_last
  print:
  prod:
    except: form=to-number
    # form=to-number: run/reduction/prod_vector
  put_along_axis:
    except: form=spare-values, include_self=false, reduce=mean, form=in-place, reduce=mul
    # form=spare-values: run/manipulation/put_along_axis_more_values
    # include_self=false: run/manipulation/put_along_axis_add_without_self
    # reduce=mean: run/manipulation/put_along_axis_integer_mean
    # form=in-place: run/manipulation/put_along_axis_in_place
    # reduce=mul: run/manipulation/put_along_axis_mul
  reciprocal:
  relu:
    dtypes: bool, float16, float32, float64, int32, int64
  relu6:
    dtypes: bool, float16, float32, float64, int32, int64
  remainder:
  repeat_interleave:
    except: axis=changed, out.size=open, out.size=open-inner, x.size=open, x.size=open-inner
    # axis=changed: run/manipulation/repeat_interleave_floats_last_axis
    # out.size=open: run/manipulation/repeat_interleave_open_rows
    # out.size=open-inner: run/manipulation/repeat_interleave_open_rows
    # x.size=open: run/manipulation/repeat_interleave_open_rows
    # x.size=open-inner: run/manipulation/repeat_interleave_open_rows
  repeat_interleave_with_tensor_index:
    except: repeats.size=open, x.size=open, x.size=open-inner
    # repeats.size=open: run/manipulation/repeat_interleave_with_tensor_index_open
    # x.size=open: run/manipulation/repeat_interleave_with_tensor_index_open
    # x.size=open-inner: run/manipulation/repeat_interleave_with_tensor_index_open
  reshape:
    except: form=in-place
    # form=in-place: run/manipulation/reshape_in_place
  rnn:
    dtypes: bool, float16, float32, int32, int64, uint8
    except: form=lengths, form=states-of-layers, mode=RNN_RELU, mode=RNN_TANH
    # form=lengths: run/nn/rnn_empty_sequence
    # form=states-of-layers: run/nn/rnn_bidirectional_layers
    # mode=RNN_RELU: run/nn/rnn_relu
    # mode=RNN_TANH: run/nn/rnn_basic
  roi_align:
    except: form=several-images, aligned=false
    # form=several-images: run/detection/roi_align_aligned_images
    # aligned=false: run/detection/roi_align_basic
  roll:
    except: form=far-shift, shifts.dtype=int64, shifts=computed
    # form=far-shift: run/manipulation/roll_around
    # shifts.dtype=int64: run/manipulation/roll_two_axes
    # shifts=computed: run/manipulation/roll_two_axes
  rsqrt:
  scale:
    dtypes: bool, float16, float32, float64
    ranks: 1, 2, 3, 4, 5, 6, 7, 8, 9
    # dtype=int64: run/math/scale_integers
    # dtype=int32: run/math/scale_of_int32
    # rank=0: run/math/scale_of_scalar
  scatter:
    except: form=in-place
    # form=in-place: run/manipulation/scatter_in_place
  scatter_nd_add:
  select_input:
    except: form=unlike-sides
    # form=unlike-sides: run/builtin/select_input_other_shapes
  selu:
  set_value:
    dtypes: float16, float32, int32, int64
    except: axes=empty, ends=empty, starts=empty, steps=empty, form=in-place, none_axes=changed, form=short-values
    # dtype=bool: run/manipulation/set_value_bool
    # axes=empty: run/manipulation/set_value_no_axes
    # ends=empty: run/manipulation/set_value_no_axes
    # starts=empty: run/manipulation/set_value_no_axes
    # steps=empty: run/manipulation/set_value_no_axes
    # form=in-place: run/manipulation/set_value_in_place
    # none_axes=changed: run/manipulation/set_value_new_axis
    # form=short-values: run/manipulation/set_value_last_of_three_axes
  set_value_with_tensor:
    except: form=long-values, form=back-to-first, form=odd-backward, form=short-values, none_axes=changed
    # form=long-values: run/manipulation/set_value_with_tensor_leading_ones
    # form=back-to-first: run/manipulation/set_value_with_tensor_backward
    # form=odd-backward: run/manipulation/set_value_with_tensor_backward
    # form=short-values: run/manipulation/set_value_with_tensor_last_of_three_axes
    # none_axes=changed: run/manipulation/set_value_with_tensor_new_and_dropped_axes
  shape:
  shape64:
  share_data:
  sigmoid:
    dtypes: bool, float16, float32, float64, int32, int64
  sign:
  silu:
  sin:
  sinh:
  slice:
    except: decrease_axis=changed ends.dtype=int64
    # decrease_axis=changed ends.dtype=int64: run/manipulation/slice_last_element
  softmax:
    dtypes: bool, float16, float32, float64, int32, int64
  softplus:
    except: beta=changed
    # beta=changed: run/activation/softplus_beta
  softshrink:
  softsign:
  split:
    except: out.size=open-inner
    # out.size=open-inner: run/manipulation/split_listed_sections
  split_with_num:
    except: axis.dtype=int32, axis=computed, x.size=open, x.size=open-inner
    # axis.dtype=int32: run/manipulation/split_with_num_fed_axis
    # axis=computed: run/manipulation/split_with_num_fed_axis
    # x.size=open: run/manipulation/split_with_num_open
    # x.size=open-inner: run/manipulation/split_with_num_open
  sqrt:
    dtypes: bool, float16, float32, float64, int32, int64
  square:
  squeeze:
    except: form=larger-axis, form=in-place, form=open-axis
    # form=larger-axis: run/manipulation/squeeze_larger_axis
    # form=in-place: run/manipulation/squeeze_in_place
    # form=open-axis: run/manipulation/squeeze_open_larger_axis
  stack:
  strided_slice:
    except: form=back-to-first
    # form=back-to-first: run/manipulation/strided_slice_far_start
  subtract:
    dtypes: bool, float16, float32, float64, int32, int64
  sum:
    dtypes: bool, float16, float32, float64, int32, int64
    except: form=to-number, axis.dtype=int64, axis=computed
    # form=to-number: run/reduction/nansum_int32
    # axis.dtype=int64: run/reduction/sum_fed_axes
    # axis=computed: run/reduction/sum_fed_axes
  swish:
  take_along_axis:
  tan:
  tanh:
    dtypes: bool, float16, float32, float64, int32, int64
  tanh_shrink:
  temporal_shift:
    except: data_format=NHWC
    # data_format=NHWC: run/nn/temporal_shift_channels_last
  thresholded_relu:
    except: threshold=changed, threshold=negative, value=changed
    # threshold=changed: run/activation/thresholded_relu_value
    # threshold=negative: run/activation/thresholded_relu_value
    # value=changed: run/activation/thresholded_relu_value
  tile:
    except: form=more-counts
    # form=more-counts: run/manipulation/tile_more_counts
  topk:
  transpose:
    dtypes: bool, float16, float32, float64, int32, int64
    except: perm=negative
    # perm=negative: run/manipulation/transpose_negative_axes
  tril:
  trilinear_interp:
    except: data_format=NCDHW, data_format=NDHWC
    # data_format=NCDHW: run/convolution/trilinear_interp_ncdhw
    # data_format=NDHWC: run/convolution/trilinear_interp_ndhwc
  triu:
  unbind:
  unfold:
    dtypes: bool, float16, float32, float64, int32, int64
  unique:
    dtypes: bool, float16, float32, int64
    except: axis=changed, axis=negative, out.size=open-inner, is_sorted=false
    # dtype=int32: run/manipulation/unique_columns
    # axis=changed: run/manipulation/unique_last_axis_ties
    # axis=negative: run/manipulation/unique_last_axis_ties
    # out.size=open-inner: run/manipulation/unique_last_axis_ties
    # is_sorted=false: run/manipulation/unique_unsorted
  unsqueeze:
    except: form=in-place, form=unordered-axes
    # form=in-place: run/manipulation/unsqueeze_in_place
    # form=unordered-axes: run/manipulation/unsqueeze_in_turn
  unstack:
  where:
    dtypes: bool, float16, float32, float64, int32, int64
    except: out.dtype=bool, x.dtype=bool, y.dtype=bool
    # out.dtype=bool: run/manipulation/where_of_bool
    # x.dtype=bool: run/manipulation/where_of_bool
    # y.dtype=bool: run/manipulation/where_of_bool
  while:
    except: form=idle-variable, form=shared-start, form=variable-as-setting
    # form=idle-variable: run/builtin/while_passes_through
    # form=shared-start: run/builtin/while_reads_first_value
    # form=variable-as-setting: run/builtin/while_reads_rows
  yolo_box:
    except: boxes.size=open, img_size.size=open, scores.size=open, x.size=open, iou_aware=true
    # boxes.size=open: run/detection/yolo_box_open_batch
    # img_size.size=open: run/detection/yolo_box_open_batch
    # scores.size=open: run/detection/yolo_box_open_batch
    # x.size=open: run/detection/yolo_box_open_batch
    # iou_aware=true: run/detection/yolo_box_iou_aware

# No fact tells these failures from the passed cases:
#   run/detection/multiclass_nms3_basic
#   run/detection/multiclass_nms3_score_threshold
#   run/io/memcpy_basic
#   run/io/memcpy_d2h_basic
#   run/io/shadow_feed_basic
#   run/linalg/einsum_to_diagonal
#   run/manipulation/arange_float32_count
#   run/manipulation/assign_out_basic
#   run/manipulation/linspace_one
#   run/manipulation/reshape_empty_kept_zero
#   run/math/scale_float64
