ops:
  celu:
    operands: x
    attributes: f32 alpha=1
    shape: same
  celu_double_grad:
    forward: celu
    operands: x, grad_out, grad_x_grad
    results: x_grad, grad_out_grad
    inplace: true
    shape: gradient
    effects: updates grad_out_grad=grad_x_grad
  celu_grad:
    forward: celu
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  elu:
    operands: x
    attributes: f32 alpha=1
    inplace: true
    shape: same
    quirks: onednn @3.0..
  elu_double_grad:
    forward: elu
    operands: x, grad_out, grad_x_grad
    results: x_grad, grad_out_grad
    inplace: true
    shape: gradient
    effects: updates grad_out_grad=grad_x_grad
  elu_grad:
    forward: elu
    operands: x, out, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  gelu:
    operands: x
    attributes: bool approximate=false
    shape: same
    quirks: onednn @3.0..
  gelu_grad:
    forward: gelu
    operands: x, out_grad
    shape: gradient
  gumbel_softmax:
    operands: x
    attributes: f32 temperature=1, bool hard=false, i32 axis=-1
    shape: along
    effects: random
  gumbel_softmax_grad:
    operands: out, out_grad
    attributes: i32 axis=-1
    results: x_grad
  hardshrink:
    operands: x
    attributes: f32 threshold=0.5
    shape: same
    quirks: zero-at-threshold @..3.0
  hardshrink_grad:
    forward: hardshrink
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  hardsigmoid:
    operands: x
    attributes: f32 slope=0.2, f32 offset=0.5
    shape: same
    quirks: onednn @3.0..
  hardsigmoid_grad:
    forward: hardsigmoid
    operands: out, out_grad
    inplace: true
    shape: same out_grad
    effects: updates x_grad=out_grad
  hardswish:
    operands: x
    shape: same
    quirks: onednn @3.0..
  hardswish_grad:
    forward: hardswish
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  hardtanh:
    operands: x
    attributes: f32 t_min=0, f32 t_max=24
    inplace: true
    shape: same
  hardtanh_grad:
    forward: hardtanh
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  leaky_relu:
    operands: x
    attributes: f32 negative_slope=0.02 @..3.2, f64 negative_slope=0.02 @3.3..
    inplace: true
    shape: same
    quirks: onednn @3.0.., onednn-rejects-slope @3.3, patched-on-load @3.3
  leaky_relu_double_grad:
    forward: leaky_relu
    operands: x, grad_x_grad
    results: grad_out_grad
    inplace: true
    effects: updates grad_out_grad=grad_x_grad
  leaky_relu_grad:
    forward: leaky_relu
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  log_softmax:
    operands: x
    attributes: i32 axis=-1
    shape: along
    quirks: onednn @3.0..
  log_softmax_grad:
    forward: log_softmax
    operands: out, out_grad
    shape: same out_grad
  logsigmoid:
    operands: x
    shape: same
  logsigmoid_grad:
    forward: logsigmoid
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  maxout:
    operands: x
    attributes: i32 groups, i32 axis=1
    shape: maxout
  maxout_grad:
    forward: maxout
    operands: x, out, out_grad
    shape: gradient
  mish:
    operands: x
    attributes: f32 lambda=20
    shape: same
    quirks: onednn @3.0..
  mish_grad:
    forward: mish
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  prelu:
    operands: x, alpha
    attributes: str data_format=NCHW, str mode=all (all|channel|element)
    shape: same
    quirks: onednn @3.0.., onednn-channels-first, onednn-refuses-empty @3.0..
  prelu_grad:
    forward: prelu
    operands: x, alpha, out_grad
    shape: gradient
  relu:
    operands: x
    inplace: true
    shape: same
    quirks: onednn @3.0.., onednn-refuses-empty @3.0..3.2
  relu6:
    operands: x
    shape: same
    quirks: onednn @3.0..
  relu6_grad:
    forward: relu6
    operands: out, out_grad
    inplace: true
    shape: same out_grad
    effects: updates x_grad=out_grad
  relu_double_grad:
    operands: out, grad_x_grad
    results: grad_out_grad
    inplace: true
    effects: updates grad_out_grad=grad_x_grad
  relu_grad:
    forward: relu
    operands: out, out_grad
    inplace: true
    shape: same out_grad
    effects: updates x_grad=out_grad
  rrelu:
    operands: x
    attributes: f32 lower=0.125, f32 upper=0.3333333, bool is_test=false
    results: out, noise
    shape: same x x
    effects: random
  rrelu_grad:
    operands: x, noise, out_grad
    results: x_grad
    shape: gradient
  selu:
    operands: x
    attributes: f32 scale=1.050701, f32 alpha=1.673263
    shape: same
  selu_grad:
    forward: selu
    operands: out, out_grad
    shape: same out_grad
  sigmoid:
    operands: x
    inplace: true
    shape: same
    quirks: onednn @3.0.., onednn-refuses-empty @3.0..3.2
  sigmoid_double_grad:
    operands: out, fwd_grad_out @..2.6, grad_out @3.0.., grad_x_grad
    results: out_grad, fwd_grad_out_grad @..2.6, grad_out_grad @3.0..
    inplace: true
    shape: gradient
    effects: updates grad_out_grad=grad_x_grad fwd_grad_out_grad=grad_x_grad
  sigmoid_grad:
    forward: sigmoid
    operands: out, out_grad
    inplace: true
    shape: same out_grad
    effects: updates x_grad=out_grad
  sigmoid_triple_grad:
    operands: out, fwd_grad_out, grad_grad_x, grad_out_grad, grad_grad_out_grad?
    results: out_grad, fwd_grad_out_grad, grad_grad_x_grad
    inplace: true
    shape: gradient
    effects: updates fwd_grad_out_grad=grad_grad_x
  silu:
    operands: x
    inplace: 3.2..
    shape: same
  silu_double_grad:
    operands: x, out, grad_out, grad_x_grad
    results: x_grad, grad_out_grad
    shape: gradient
  silu_grad:
    forward: silu
    operands: x, out, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  soft_relu:
    operands: x
    attributes: f32 threshold=40
    shape: same
  soft_relu_grad:
    forward: soft_relu
    operands: x @3.0.., out, out_grad
    shape: gradient
  softmax:
    operands: x
    attributes: i32 axis=-1
    inplace: true
    shape: along
    quirks: onednn @3.0.., onednn-refuses-empty @3.0..
  softmax_grad:
    forward: softmax
    operands: out, out_grad
    shape: same out_grad
  softplus:
    operands: x
    attributes: f32 beta=1 @..3.2, f32 threshold=20 @..3.2, f64 beta=1 @3.3..,
      f64 threshold=20 @3.3..
    shape: same
    quirks: onednn @3.0.., patched-on-load @3.3, onednn-fuses-doubles @2.6.., onednn-ignores-threshold
  softplus_double_grad:
    forward: softplus
    operands: x, grad_out, grad_x_grad
    results: x_grad, grad_out_grad
    inplace: true
    shape: gradient
    effects: updates grad_out_grad=grad_x_grad
  softplus_grad:
    forward: softplus
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  softshrink:
    operands: x
    attributes: f32 threshold=0.5
    shape: same
  softshrink_grad:
    forward: softshrink
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  softsign:
    operands: x
    shape: same
  softsign_grad:
    forward: softsign
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  stanh:
    operands: x
    attributes: f32 scale_a=0.67, f32 scale_b=1.7159
    shape: same
  stanh_grad:
    forward: stanh
    operands: x, out_grad
    shape: gradient
  swiglu:
    operands: x, y?
    releases: 3.0..
    shape: gated
  swiglu_grad:
    forward: swiglu
    operands: x, y?, out_grad
    releases: 3.0..
    shape: gradient
  swish:
    operands: x
    shape: same
    quirks: onednn @3.0..
  swish_grad:
    forward: swish
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  tanh:
    operands: x
    inplace: true
    shape: same
    quirks: onednn @3.0.., onednn-refuses-empty @3.0..3.2
  tanh_double_grad:
    operands: out, grad_out, grad_x_grad
    results: out_grad, grad_out_grad
    inplace: true
    shape: gradient
    effects: updates grad_out_grad=grad_x_grad
  tanh_grad:
    forward: tanh
    operands: out, out_grad
    inplace: true
    shape: same out_grad
    effects: updates x_grad=out_grad
  tanh_shrink:
    operands: x
    shape: same
  tanh_shrink_grad:
    forward: tanh_shrink
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  tanh_triple_grad:
    operands: out, grad_out_forward, grad_x_grad_forward, grad_out_new_grad?, grad_out_grad_grad?
    results: out_grad, grad_out_forward_grad, grad_x_grad_forward_grad
    inplace: true
    shape: gradient
    effects: updates grad_out_forward_grad=grad_x_grad_forward
  thresholded_relu:
    operands: x
    attributes: f32 threshold=1, f32 value=0 @3.0..
    inplace: true
    shape: same
  thresholded_relu_grad:
    forward: thresholded_relu
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
