ops:
  bicubic_interp:
    operands: x, out_size?, list size_tensor?, scale_tensor?
    attributes: str data_layout=NCHW @..2.6, str data_format=NCHW @3.0.., i32 out_d=0, i32 out_h=0,
      i32 out_w=0, f32[] scale=[] @..3.2, f64[] scale=[] @3.3..,
      str interp_method=bilinear (nearest|linear|bilinear|bicubic|trilinear),
      bool align_corners=true, i32 align_mode=1
    results: output
    shape: interpolate 2
    quirks: patched-on-load @3.3
    renamed: data_layout=data_format
  bicubic_interp_grad:
    forward: bicubic_interp
    operands: x, out_size?, list size_tensor?, scale_tensor?, output_grad
    results: x_grad
    shape: gradient
    renamed: data_layout=data_format
  bilinear_interp:
    operands: x, out_size?, list size_tensor?, scale_tensor?
    attributes: str data_layout=NCHW @..2.6, str data_format=NCHW @3.0.., i32 out_d=0, i32 out_h=0,
      i32 out_w=0, f32[] scale=[] @..3.2, f64[] scale=[] @3.3..,
      str interp_method=bilinear (nearest|linear|bilinear|bicubic|trilinear),
      bool align_corners=true, i32 align_mode=1
    results: output
    shape: interpolate 2
    quirks: onednn-rejects-scale @3.3, onednn @3.0.., onednn-channels-first, onednn-other-sampling @3.0..3.2, patched-on-load @3.3
    renamed: data_layout=data_format
  bilinear_interp_grad:
    forward: bilinear_interp
    operands: x, out_size?, list size_tensor?, scale_tensor?, output_grad
    results: x_grad
    shape: gradient
    renamed: data_layout=data_format
  conv2d:
    operands: input, filter
    attributes: i32[] strides=[1 1], i32[] paddings=[0 0],
      str padding_algorithm=EXPLICIT (EXPLICIT|SAME|VALID), i32[] dilations=[1 1], i32 groups=1,
      str data_format=NCHW (NCHW|NHWC|AnyLayout)
    shape: conv 2
    quirks: onednn @3.0.., onednn-channels-first, onednn-fuses-doubles @2.6.., refuses-empty @..3.0
  conv2d_grad:
    forward: conv2d
    operands: input, filter, out_grad
    shape: gradient
  conv2d_grad_grad:
    forward: conv2d
    operands: input, filter, grad_out, grad_input_grad?, grad_filter_grad?
    results: input_grad, filter_grad, grad_out_grad
    shape: gradient
  conv2d_transpose:
    operands: x, filter, ints output_size=[]
    attributes: i32[] strides=[1 1], i32[] paddings=[0 0], i32[] output_padding=[],
      str padding_algorithm=EXPLICIT (EXPLICIT|SAME|VALID), i32 groups=1, i32[] dilations=[1 1],
      str data_format=NCHW (NCHW|NHWC|AnyLayout)
    shape: conv_transpose 2
    quirks: onednn @3.0.., onednn-channels-first, onednn-fuses-doubles @3.0..
  conv2d_transpose_bias:
    operands: x, filter, bias, ints output_size=[]
    attributes: i32[] strides=[1 1], i32[] paddings=[0 0], i32[] output_padding=[],
      str padding_algorithm=EXPLICIT, i32 groups=1, i32[] dilations=[1 1], str data_format=NCHW
    releases: 3.0..
    shape: conv_transpose 2
  conv2d_transpose_double_grad:
    forward: conv2d_transpose
    operands: x, filter, grad_out, grad_x_grad, grad_filter_grad, ints output_size=[]
    results: x_grad, filter_grad, grad_out_grad
    shape: gradient
  conv2d_transpose_grad:
    forward: conv2d_transpose
    operands: x, filter, out_grad, ints output_size=[]
    shape: gradient
  conv3d:
    operands: input, filter
    attributes: i32[] strides=[1 1 1], i32[] paddings=[0 0 0],
      str padding_algorithm=EXPLICIT (EXPLICIT|SAME|VALID), i32 groups=1, i32[] dilations=[1 1 1],
      str data_format=NCDHW (NCDHW|NDHWC|NCHW|NHWC|AnyLayout)
    shape: conv 3
    quirks: onednn @3.0.., onednn-channels-first, onednn-fuses-doubles @3.0..
  conv3d_double_grad:
    forward: conv3d
    operands: input, filter, grad_out, grad_input_grad?, grad_filter_grad?
    results: input_grad, filter_grad, grad_out_grad
    shape: gradient
  conv3d_grad:
    forward: conv3d
    operands: input, filter, out_grad
    shape: gradient
  conv3d_transpose:
    operands: x, filter
    attributes: i32[] strides=[1 1 1], i32[] paddings=[0 0 0], i32[] output_padding=[],
      i32[] output_size=[], str padding_algorithm=EXPLICIT (EXPLICIT|SAME|VALID), i32 groups=1,
      i32[] dilations=[1 1 1], str data_format=NCHW (NCDHW|NDHWC|NCHW|NHWC|AnyLayout)
    shape: conv_transpose 3
  conv3d_transpose_grad:
    forward: conv3d_transpose
    operands: x, filter, out_grad
    shape: gradient
  deformable_conv:
    operands: x, offset, filter, mask?
    attributes: i32[] strides=[1 1], i32[] paddings=[0 0], i32[] dilations=[1 1],
      i32 deformable_groups=1, i32 groups=1, i32 im2col_step=64
    shape: conv 2
  deformable_conv_grad:
    forward: deformable_conv
    operands: x, offset, filter, mask?, out_grad
    shape: gradient
  depthwise_conv2d:
    operands: input, filter
    attributes: i32[] strides=[1 1], i32[] paddings=[0 0],
      str padding_algorithm=EXPLICIT (EXPLICIT|SAME|VALID), i32 groups=1, i32[] dilations=[1 1],
      str data_format=NCHW (NCHW|NHWC|AnyLayout)
    shape: conv 2
    quirks: onednn @3.0.., onednn-channels-first, onednn-fuses-doubles @2.6..
  depthwise_conv2d_bias:
    operands: input, filter, bias?
    attributes: i32[] strides=[1 1], i32[] paddings=[0 0], str padding_algorithm=EXPLICIT,
      i32 groups=1, i32[] dilations=[1 1], str data_format=NCHW
    releases: 3.3..
    shape: conv 2
  depthwise_conv2d_bias_grad:
    forward: depthwise_conv2d_bias
    operands: input, filter, bias?, out_grad
    releases: 3.3..
    shape: gradient
  depthwise_conv2d_double_grad:
    forward: depthwise_conv2d
    operands: input, filter, grad_out, grad_input_grad?, grad_filter_grad?
    results: input_grad, filter_grad, grad_out_grad
    shape: gradient
  depthwise_conv2d_grad:
    forward: depthwise_conv2d
    operands: input, filter, out_grad
    shape: gradient
  depthwise_conv2d_transpose:
    operands: x, filter, ints output_size=[]
    attributes: i32[] strides=[1 1], i32[] paddings=[0 0], i32[] output_padding=[],
      str padding_algorithm=EXPLICIT (EXPLICIT|SAME|VALID), i32 groups=1, i32[] dilations=[1 1],
      str data_format=NCHW (NCHW|NHWC|AnyLayout)
    shape: conv_transpose 2
  depthwise_conv2d_transpose_grad:
    forward: depthwise_conv2d_transpose
    operands: x, filter, out_grad, ints output_size=[]
    shape: gradient
  depthwise_conv3d_bias:
    operands: input, filter, bias?
    attributes: i32[] strides=[1 1 1], i32[] paddings=[0 0 0], str padding_algorithm=EXPLICIT,
      i32 groups=1, i32[] dilations=[1 1 1], str data_format=NCDHW
    releases: 3.3..
    shape: conv 3
  depthwise_conv3d_bias_grad:
    forward: depthwise_conv3d_bias
    operands: input, filter, bias?, out_grad
    releases: 3.3..
    shape: gradient
  fractional_max_pool2d:
    operands: x
    attributes: i32[] output_size, i32[] kernel_size=[0 0], f32 random_u=0, bool return_mask=true
    results: out, mask
    releases: 3.0..
    shape: pool 2 as _ int32
    effects: random
  fractional_max_pool2d_grad:
    forward: fractional_max_pool2d
    operands: x, mask, out_grad
    releases: 3.0..
    shape: gradient
  fractional_max_pool3d:
    operands: x
    attributes: i32[] output_size, i32[] kernel_size=[0 0 0], f32 random_u=0, bool return_mask=true
    results: out, mask
    releases: 3.0..
    shape: pool 3 as _ int32
    effects: random
  fractional_max_pool3d_grad:
    forward: fractional_max_pool3d
    operands: x, mask, out_grad
    releases: 3.0..
    shape: gradient
  interp_antialias:
    operands: x, out_size?, list size_tensor?, scale_tensor?
    attributes: str data_format=NCHW, i32 out_d=0, i32 out_h=0, i32 out_w=0, f64[] scale=[],
      str interp_method=bilinear, bool align_corners=true, i32 align_mode=1
    results: output
    releases: 3.3..
    shape: interpolate 2
  interp_antialias_grad:
    forward: interp_antialias
    operands: x, out_size?, list size_tensor?, scale_tensor?, output_grad
    results: x_grad
    releases: 3.3..
    shape: gradient
  linear_interp:
    operands: x, out_size?, list size_tensor?, scale_tensor?
    attributes: str data_layout=NCHW @..2.6, str data_format=NCHW @3.0.., i32 out_d=0, i32 out_h=0,
      i32 out_w=0, f32[] scale=[] @..3.2, f64[] scale=[] @3.3..,
      str interp_method=bilinear (nearest|linear|bilinear|bicubic|trilinear),
      bool align_corners=true, i32 align_mode=1
    results: output
    shape: interpolate 1
    quirks: patched-on-load @3.3
    renamed: data_layout=data_format
  linear_interp_grad:
    forward: linear_interp
    operands: x, out_size?, list size_tensor?, scale_tensor?, output_grad
    results: x_grad
    shape: gradient
    renamed: data_layout=data_format
  lp_pool2d:
    operands: x
    attributes: intarray kernel_size, i32[] strides=[1 1] @..3.0, i32[] paddings=[0 0] @..3.0,
      i64[] strides=[1 1] @3.1.., i64[] paddings=[0 0] @3.1.., bool ceil_mode=false,
      bool exclusive=true, str data_format=NCHW (NCHW|NHWC|AnyLayout), str pooling_type="",
      bool global_pooling=false, bool adaptive=false,
      str padding_algorithm=EXPLICIT (EXPLICIT|SAME|VALID), f32 norm_type=0
    releases: 3.0..
    shape: pool 2
    quirks: patched-on-load @3.1..
  lp_pool2d_grad:
    forward: lp_pool2d
    operands: x, out, out_grad
    releases: 3.0..
    shape: gradient
  max_pool2d_v2:
    operands: x
    attributes: i32[] kernel_size, i32[] strides=[1 1], i32[] paddings=[0 0], str data_format=NCHW,
      bool global_pooling=false, bool adaptive=false
    results: out, saved_idx
    releases: 3.0..
    shape: pool 2 as _ int32
  max_pool2d_v2_grad:
    forward: max_pool2d_v2
    operands: x, out, saved_idx, out_grad
    releases: 3.0..
    shape: gradient
  max_pool2d_with_index:
    operands: x
    attributes: i32[] kernel_size, i32[] strides=[1 1], i32[] paddings=[0 0],
      bool global_pooling=false, bool adaptive=false, bool ceil_mode=false @3.0..
    results: out, mask
    shape: pool 2 as _ int32
  max_pool2d_with_index_grad:
    forward: max_pool2d_with_index
    operands: x, mask, out_grad
    shape: gradient
  max_pool3d_with_index:
    operands: x
    attributes: i32[] kernel_size, i32[] strides=[1 1 1], i32[] paddings=[0 0 0],
      bool global_pooling=false, bool adaptive=false, bool ceil_mode=false @3.0..
    results: out, mask
    shape: pool 3 as _ int32
  max_pool3d_with_index_grad:
    forward: max_pool3d_with_index
    operands: x, mask, out_grad
    shape: gradient
  nearest_interp:
    operands: x, out_size?, list size_tensor?, scale_tensor?
    attributes: str data_layout=NCHW @..2.6, str data_format=NCHW @3.0.., i32 out_d=0, i32 out_h=0,
      i32 out_w=0, f32[] scale=[] @..3.2, f64[] scale=[] @3.3..,
      str interp_method=bilinear (nearest|linear|bilinear|bicubic|trilinear),
      bool align_corners=true, i32 align_mode=1
    results: output
    shape: interpolate
    quirks: onednn-rejects-scale @3.3, onednn @3.0.., onednn-channels-first, onednn-other-sampling @..3.2, patched-on-load @3.3
    renamed: data_layout=data_format
  nearest_interp_grad:
    forward: nearest_interp
    operands: x, out_size?, list size_tensor?, scale_tensor?, output_grad
    results: x_grad
    shape: gradient
    renamed: data_layout=data_format
  pool2d:
    operands: x, ints kernel_size @2.6..
    attributes: intarray kernel_size @2023.06, i32[] strides=[1 1] @..3.0,
      i32[] paddings=[0 0] @..3.0, i64[] strides=[1 1] @3.1.., i64[] paddings=[0 0] @3.1..,
      bool ceil_mode=false, bool exclusive=true, str data_format=NCHW (NCHW|NHWC|AnyLayout),
      str pooling_type="" (max|avg), bool global_pooling=false, bool adaptive=false,
      str padding_algorithm=EXPLICIT (EXPLICIT|SAME|VALID)
    shape: pool 2
    lacks: float16 @..3.1
    quirks: onednn @3.0.., onednn-channels-first, onednn-other-windows, patched-on-load @3.1.., refuses-empty @..3.0, onednn-refuses-empty @3.0..
  pool2d_double_grad:
    forward: pool2d
    operands: x, grad_x_grad, ints kernel_size @2.6..
    results: grad_out_grad
  pool2d_grad:
    forward: pool2d
    operands: x, out, out_grad, ints kernel_size @2.6..
    shape: gradient
  pool3d:
    operands: x
    attributes: i32[] kernel_size @..3.0, i32[] strides=[1 1 1] @..3.0,
      i32[] paddings=[0 0 0] @..3.0, i64[] kernel_size @3.1.., i64[] strides=[1 1 1] @3.1..,
      i64[] paddings=[0 0 0] @3.1.., bool ceil_mode=false, bool exclusive=true,
      str data_format=NCDHW (NCDHW|NDHWC|NCHW|NHWC|AnyLayout), str pooling_type="" (max|avg),
      bool global_pooling=false, bool adaptive=false,
      str padding_algorithm=EXPLICIT (EXPLICIT|SAME|VALID)
    shape: pool 3
    lacks: float16 @..3.1
    quirks: patched-on-load @3.1..
  pool3d_grad:
    forward: pool3d
    operands: x, out, out_grad
    shape: gradient
  trilinear_interp:
    operands: x, out_size?, list size_tensor?, scale_tensor?
    attributes: str data_layout=NCHW @..2.6, str data_format=NCHW @3.0.., i32 out_d=0, i32 out_h=0,
      i32 out_w=0, f32[] scale=[] @..3.2, f64[] scale=[] @3.3..,
      str interp_method=bilinear (nearest|linear|bilinear|bicubic|trilinear),
      bool align_corners=true, i32 align_mode=1
    results: output
    shape: interpolate 3
    quirks: patched-on-load @3.3
    renamed: data_layout=data_format
  trilinear_interp_grad:
    forward: trilinear_interp
    operands: x, out_size?, list size_tensor?, scale_tensor?, output_grad
    results: x_grad
    shape: gradient
    renamed: data_layout=data_format
  unpool:
    operands: x, indices, ints output_size=[0 0]
    attributes: i32[] ksize, i32[] strides=[1 1], i32[] padding=[0 0], str data_format=NCHW
    shape: unpool
    lacks: int64 @..2.6
  unpool3d:
    operands: x, indices
    attributes: i32[] ksize, i32[] strides=[1 1 1], i32[] paddings=[0 0 0],
      i32[] output_size=[0 0 0], str data_format=NCDHW
    shape: unpool
    lacks: int64 @..2.6
  unpool3d_grad:
    forward: unpool3d
    operands: x, indices, out, out_grad
    results: x_grad
    shape: gradient
  unpool_grad:
    forward: unpool
    operands: x, indices, out, out_grad, ints output_size=[0 0]
    results: x_grad
    shape: gradient
