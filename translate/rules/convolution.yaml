rules:
  bicubic_interp_v2:
    op: bicubic_interp
    slots: scale_tensor=Scale, output=Out
    attributes: data_format=data_layout
    kinds: scale=floats
    casts: out_size=int32, size_tensor=int32, scale_tensor=float32
  bicubic_interp_v2_grad:
    op: bicubic_interp_grad
    forward: bicubic_interp_v2
  bilinear_interp_v2:
    op: bilinear_interp
    slots: scale_tensor=Scale, output=Out
    attributes: data_format=data_layout
    kinds: scale=floats
    casts: out_size=int32, size_tensor=int32, scale_tensor=float32
  bilinear_interp_v2_grad:
    op: bilinear_interp_grad
    forward: bilinear_interp_v2
  conv2d:
    slots: out=Output
  conv2d_grad:
    forward: conv2d
  conv2d_grad_grad:
    forward: conv2d
    plain_slots: true
    slots: input=Input, filter=Filter
  conv2d_transpose:
    slots: x=Input, out=Output
    blanks: Bias
  conv2d_transpose_grad:
    forward: conv2d_transpose
  conv2d_transpose_grad_grad:
    op: conv2d_transpose_double_grad
    forward: conv2d_transpose
    plain_slots: true
    slots: filter=Filter
  conv3d:
    slots: out=Output
  conv3d_grad:
    forward: conv3d
  conv3d_grad_grad:
    op: conv3d_double_grad
    forward: conv3d
    plain_slots: true
    slots: input=Input, filter=Filter
  conv3d_transpose:
    slots: x=Input, out=Output
  conv3d_transpose_grad:
    forward: conv3d_transpose
  deformable_conv:
    slots: x=Input, out=Output
    export: true
  deformable_conv_grad:
    forward: deformable_conv
    export: true
  deformable_conv_v1:
    op: deformable_conv
    slots: x=Input, out=Output
  deformable_conv_v1_grad:
    op: deformable_conv_grad
    forward: deformable_conv_v1
  depthwise_conv2d:
    slots: out=Output
  depthwise_conv2d_grad:
    forward: depthwise_conv2d
  depthwise_conv2d_grad_grad:
    op: depthwise_conv2d_double_grad
    forward: depthwise_conv2d
    plain_slots: true
    slots: input=Input, filter=Filter
  depthwise_conv2d_transpose:
    slots: x=Input, out=Output
    blanks: Bias
  depthwise_conv2d_transpose_grad:
    forward: depthwise_conv2d_transpose
  linear_interp_v2:
    op: linear_interp
    slots: scale_tensor=Scale, output=Out
    attributes: data_format=data_layout
    kinds: scale=floats
    casts: out_size=int32, size_tensor=int32, scale_tensor=float32
  linear_interp_v2_grad:
    op: linear_interp_grad
    forward: linear_interp_v2
  max_pool2d_with_index:
    attributes: kernel_size=ksize
    needs: ceil_mode=false
    omits: ceil_mode
  max_pool2d_with_index_grad:
    forward: max_pool2d_with_index
  max_pool3d_with_index:
    attributes: kernel_size=ksize
    needs: ceil_mode=false
    omits: ceil_mode
  max_pool3d_with_index_grad:
    forward: max_pool3d_with_index
  nearest_interp_v2:
    op: nearest_interp
    slots: scale_tensor=Scale, output=Out
    attributes: data_format=data_layout
    kinds: scale=floats
    casts: out_size=int32, size_tensor=int32, scale_tensor=float32
  nearest_interp_v2_grad:
    op: nearest_interp_grad
    forward: nearest_interp_v2
  pool2d:
    attributes: kernel_size=ksize
    kinds: strides=ints, paddings=ints
    defaults: exclusive=true
  pool2d_double_grad:
    forward: pool2d
    plain_slots: true
    slots: x=grad_x@GRAD
  pool2d_grad:
    forward: pool2d
  pool3d:
    attributes: kernel_size=ksize
    kinds: kernel_size=ints, strides=ints, paddings=ints
    defaults: exclusive=true
  pool3d_grad:
    forward: pool3d
  trilinear_interp_v2:
    op: trilinear_interp
    slots: scale_tensor=Scale, output=Out
    attributes: data_format=data_layout
    kinds: scale=floats
    casts: out_size=int32, size_tensor=int32, scale_tensor=float32
  trilinear_interp_v2_grad:
    op: trilinear_interp_grad
    forward: trilinear_interp_v2
  unpool:
    attributes: padding=paddings
    adds: unpooling_type=max
  unpool3d:
    adds: unpooling_type=max
  unpool3d_grad:
  unpool_grad:
    forward: unpool
    slots: output_size=OutputSize
