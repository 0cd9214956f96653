# A spec for each shape family, and a rule for each handler.
ops:
  my.add_n:
    operands: list inputs
    shape: add_n
  my.affine_grid:
    operands: input, ints output_shape=[]
    attributes: bool align_corners=true
    results: output
    shape: affine_grid
  my.along:
    operands: x
    attributes: i32 axis=-1
    shape: along
  my.anchors:
    operands: input
    attributes: f32[] anchor_sizes, f32[] aspect_ratios, f32[] variances, f32[] stride=[16 16],
      f32 offset=0.5
    results: anchors, variances_out
    releases: 3.0..
    shape: anchors
  my.append:
    operands: x, scalar num_classes=-1
    shape: append num_classes as float32
  my.arange:
    operands: scalar start, scalar end, scalar step
    attributes: dtype dtype=float64, place place=cpu
    shape: arange as dtype
  my.arg_reduce:
    operands: x, scalar axis
    attributes: bool keepdims=false, bool flatten=false, dtype dtype=int64
    shape: arg_reduce as dtype
  my.arithmetic:
    operands: x, y
    shape: arithmetic
  my.batch_norm:
    operands: x, mean, variance, scale, bias
    attributes: bool is_test, f32 momentum, f32 epsilon, str data_layout @..2.6,
      str data_format @3.0.., bool use_global_stats, bool trainable_statistics
    results: out, mean_out, variance_out, saved_mean, saved_variance, reserve_space
    shape: batch_norm
  my.batch_size_like:
    operands: input
    attributes: i32[] shape, dtype dtype=float32, number value=0.0, i32 input_dim_idx=0,
      i32 output_dim_idx=0, place place=cpu
    shape: batch_size_like as dtype
  my.box_coder:
    operands: prior_box, prior_box_var?, target_box
    attributes: str code_type=encode_center_size (encode_center_size|decode_center_size),
      bool box_normalized=true, i32 axis=0, f32[] variance=[]
    results: output_box
    shape: box_coder
  my.broadcast:
    operands: x, y
    shape: broadcast
  my.channel_norm:
    operands: x, scale?, bias?
    attributes: f32 epsilon=1e-05
    results: y, saved_mean, saved_variance
    shape: channel_norm
  my.combine:
    operands: any elements*
    results: list out
    shape: combine
  my.concat:
    operands: list x, scalar axis=0
    shape: concat
  my.conv:
    operands: x, offset, filter, mask?
    attributes: i32[] strides=[1 1], i32[] paddings=[0 0], i32[] dilations=[1 1],
      i32 deformable_groups=1, i32 groups=1, i32 im2col_step=64
    shape: conv 2
  my.conv_transpose:
    operands: x, filter, bias, ints output_size=[]
    attributes: i32[] strides=[1 1], i32[] paddings=[0 0], i32[] output_padding=[],
      str padding_algorithm=EXPLICIT, i32 groups=1, i32[] dilations=[1 1], str data_format=NCHW
    releases: 3.0..
    shape: conv_transpose 2
  my.copy:
    operands: x
    shape: copy
  my.create:
    attributes: str name, intarray shape, dtype dtype, place place
    shape: create as dtype
  my.crf_decoding:
    operands: emission, transition, label?, length?
    results: viterbi_path
    releases: 3.0..
    shape: crf_decoding as int64
  my.cross_entropy:
    operands: input, label
    attributes: bool soft_label=false, bool use_softmax=true, bool numeric_stable_mode=true,
      i32 ignore_index=-100, i32 axis=-1
    results: softmax, loss
    shape: cross_entropy
  my.einsum:
    operands: list x
    attributes: str equation
    results: out, list inner_cache, list xshape
    shape: einsum
  my.embedding:
    operands: x, weight
    attributes: i64 padding_idx=-1, bool sparse=false
    shape: embedding
  my.expand:
    operands: x, ints shape=[]
    shape: expand
  my.fixed:
    operands: x
    shape: fixed
  my.flatten:
    operands: x
    attributes: i32 start_axis=1, i32 stop_axis=1
    results: out, xshape @..2.6
    shape: flatten
  my.gates:
    operands: input, h0?, weight, bias?
    attributes: str activation=tanh, str gate_activation=sigmoid, bool is_reverse=false,
      bool origin_mode=false, bool is_test=false
    results: batch_gate, batch_reset_hidden_prev, batch_hidden, hidden
    releases: 3.0..
    shape: gates 3 1 1 1
  my.gather:
    operands: x, index, scalar axis=0
    shape: gather
  my.gather_nd:
    operands: x, index
    shape: gather_nd
  my.gradient:
    operands: x, out_grad
    results: x_grad
    shape: gradient
  my.grid_sample:
    operands: x, grid
    attributes: str mode=bilinear (bilinear|nearest),
      str padding_mode=zeros (zeros|border|reflection), bool align_corners=true
    shape: grid_sample
  my.group_norm:
    operands: x, scale?, bias?
    attributes: f32 epsilon=1e-05 @..3.2, f64 epsilon=1e-05 @3.3.., i32 groups=-1,
      str data_layout=NCHW (NCDHW|NDHWC|NCHW|NHWC|AnyLayout) @..2.6,
      str data_format=NCHW (NCDHW|NDHWC|NCHW|NHWC|AnyLayout) @3.0..
    results: y, mean, variance
    shape: group_norm
  my.int_array:
    attributes: i64[] value, dtype dtype=float32, place place=cpu
    shape: int_array as dtype
  my.interpolate:
    operands: x, out_size?, list size_tensor?, scale_tensor?
    attributes: str data_layout=NCHW @..2.6, str data_format=NCHW @3.0.., i32 out_d=0, i32 out_h=0,
      i32 out_w=0, f32[] scale=[] @..3.2, f64[] scale=[] @3.3..,
      str interp_method=bilinear (nearest|linear|bilinear|bicubic|trilinear),
      bool align_corners=true, i32 align_mode=1
    results: output
    shape: interpolate
  my.layer_norm:
    operands: x, scale?, bias?
    attributes: f32 epsilon=1e-05, i32 begin_norm_axis=1
    results: out, mean, variance
    shape: layer_norm
  my.matmul:
    operands: x, y
    shape: matmul
  my.meshgrid:
    operands: list inputs
    results: list out
    shape: meshgrid
  my.nms:
    operands: bboxes, scores, rois_num?
    attributes: f32 score_threshold, i32 nms_top_k, i32 keep_top_k, f32 nms_threshold=0.3,
      bool normalized=true, f32 nms_eta=1, i32 background_label=0
    results: out, index, nms_rois_num
    shape: nms
  my.nonzero:
    operands: condition
    shape: nonzero as int64
  my.numel:
    operands: x
    results: size
    shape: numel as int64
  my.pad:
    operands: x, scalar pad_value=0.0
    attributes: i32[] paddings
    shape: pad
  my.pad3d:
    operands: x, ints paddings
    attributes: str mode=constant (constant|reflect|replicate|circular), f32 pad_value=0 @..3.2,
      f64 pad_value=0 @3.3.., str data_format=NCDHW (NCDHW|NDHWC)
    shape: pad3d
  my.pixel_shuffle:
    operands: x
    attributes: i32 upscale_factor=1, str data_format=NCHW (NCHW|NHWC)
    shape: pixel_shuffle 2
  my.pool:
    operands: x
    attributes: i32[] kernel_size, i32[] strides=[1 1], i32[] paddings=[0 0],
      bool global_pooling=false, bool adaptive=false, bool ceil_mode=false @3.0..
    results: out, mask
    shape: pool 2
  my.prior_box:
    operands: input, image
    attributes: f32[] min_sizes, f32[] max_sizes=[], f32[] aspect_ratios=[], f32[] variances=[],
      bool flip=true, bool clip=true, f32 step_w=0, f32 step_h=0, f32 offset=0.5,
      bool min_max_aspect_ratios_order=false
    results: out, var
    shape: prior_box
  my.reduce:
    operands: x
    attributes: i64[] axis=[], bool keepdim=false
    shape: reduce
  my.repeat:
    operands: x
    attributes: i32 repeats=0, i32 axis=0, i64 output_size=-1 @3.2..
    shape: repeat
  my.reshape:
    operands: x, ints shape=[]
    results: out, xshape @..2.6
    shape: reshape
  my.rnn:
    operands: x, list pre_state, list weight_list, sequence_length?, dropout_state_in
    attributes: f32 dropout_prob=0, bool is_bidirec=false, i32 input_size=10, i32 hidden_size=100,
      i32 num_layers=1, str mode=RNN_TANH (LSTM|GRU|RNN_TANH|RNN_RELU), i32 seed=0,
      bool is_test=false
    results: out, dropout_state_out, list state, reserve
    shape: rnn
  my.roi:
    operands: x, boxes, boxes_num?
    attributes: i32 pooled_height=1, i32 pooled_width=1, i32 output_channels=1, f32 spatial_scale=1
    shape: roi
  my.rounding:
    operands: x
    shape: rounding up as float
  my.rows:
    operands: x, y
    attributes: i32 ref_level=-1
    releases: 3.0..
    shape: rows
  my.same:
    operands: x
    shape: same
  my.scale:
    operands: x, scalar scale=1.0
    attributes: f32 bias=0 @..2.6, number bias=0.0 @3.0.., bool bias_after_scale=true
    shape: scale
  my.select:
    operands: mask, any inputs*
    results: any out
    shape: select
  my.shape:
    operands: input
    shape: shape as int32
  my.slice:
    operands: x, ints starts=[], ints ends=[], ints strides=[]
    attributes: i32[] axes
    shape: slice
  my.split:
    operands: x, scalar axis=0
    attributes: i32 num=0
    results: list out
    shape: split
  my.squeeze:
    operands: x, ints axis=[]
    results: out, xshape @..2.6
    shape: squeeze
  my.stack:
    operands: list x
    attributes: i32 axis=0
    shape: stack
  my.sum:
    operands: x, ints axis=[]
    attributes: dtype dtype=Undefined, bool keepdim=false
    shape: sum as dtype
  my.tile:
    operands: x, ints repeat_times=[]
    shape: tile
  my.topk:
    operands: x, scalar k=1
    attributes: i32 axis=-1, bool largest=true, bool sorted=true
    results: out, indices
    shape: topk as _ int64
  my.transpose:
    operands: x
    attributes: i32[] perm
    shape: transpose
  my.unfold:
    operands: x
    attributes: i32[] kernel_sizes, i32[] strides, i32[] paddings, i32[] dilations
    shape: unfold
  my.unpack:
    operands: list vector
    results: any elements*
    shape: unpack
  my.unsqueeze:
    operands: x, ints axis=[]
    results: out, xshape @..2.6
    shape: unsqueeze
  my.unstack:
    operands: input
    attributes: i32 axis=0
    results: list out
    shape: unstack
  my.yolo_box:
    operands: x, img_size
    attributes: i32[] anchors=[], i32 class_num=1, f32 conf_thresh=0.01, i32 downsample_ratio=32,
      bool clip_bbox=true, f32 scale_x_y=1, bool iou_aware=false, f32 iou_aware_factor=0.5
    results: boxes, scores
    shape: yolo_box
rules:
  my_broadcast:
    op: my.same
    handler: broadcast
  my_broadcast_grad:
    op: my.same
    handler: broadcast_grad
  my_data:
    op: my.same
    handler: data
  my_feed:
    op: my.same
    handler: feed
  my_fetch:
    op: my.same
    handler: fetch
  my_full:
    op: my.same
    handler: full
  my_full_with_tensor:
    op: my.same
    handler: full_with_tensor
  my_if:
    op: my.same
    handler: if
  my_if_grad:
    op: my.same
    handler: if_grad
  my_lookup_table:
    op: my.same
    handler: lookup_table
  my_matmul:
    op: my.same
    handler: matmul
  my_mul:
    op: my.same
    handler: mul
  my_mul_grad:
    op: my.same
    handler: mul_grad
  my_randint:
    op: my.same
    handler: randint
  my_range:
    op: my.same
    handler: range
  my_rnn:
    op: my.same
    handler: rnn
  my_select_input:
    op: my.same
    handler: select_input
  my_select_output:
    op: my.same
    handler: select_output
  my_shadow_output:
    op: my.same
    handler: shadow_output
  my_while:
    op: my.same
    handler: while
  my_xshape_grad:
    op: my.same
    handler: xshape_grad
