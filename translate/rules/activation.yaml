rules:
  brelu:
    op: hardtanh
  brelu_grad:
    op: hardtanh_grad
  celu:
  celu_grad:
  celu_grad_grad:
    op: celu_double_grad
    plain_slots: true
    slots: x=X
  elu:
  elu_grad:
  elu_grad_grad:
    op: elu_double_grad
    plain_slots: true
    slots: x=X
  gelu:
  gelu_grad:
  gumbel_softmax:
  gumbel_softmax_grad:
  hard_shrink:
    op: hardshrink
  hard_shrink_grad:
    op: hardshrink_grad
  hard_sigmoid:
    op: hardsigmoid
  hard_sigmoid_grad:
    op: hardsigmoid_grad
  hard_swish:
    op: hardswish
    adds: threshold=6.0, scale=6.0, offset=3.0
  hard_swish_grad:
    op: hardswish_grad
  leaky_relu:
    attributes: negative_slope=alpha
    kinds: negative_slope=float
  leaky_relu_grad:
    forward: leaky_relu
  leaky_relu_grad_grad:
    op: leaky_relu_double_grad
    forward: leaky_relu
    plain_slots: true
    slots: x=X
  log_softmax:
  log_softmax_grad:
  logsigmoid:
  logsigmoid_grad:
  maxout:
  maxout_grad:
  mish:
    attributes: lambda=threshold
  mish_grad:
    forward: mish
  prelu:
  prelu_grad:
  relu:
  relu6:
    adds: threshold=6.0
  relu6_grad:
  relu_grad:
  relu_grad_grad:
    op: relu_double_grad
    plain_slots: true
    slots: out=Out
  rrelu:
  rrelu_grad:
  selu:
  selu_grad:
  sigmoid:
  sigmoid_grad:
  sigmoid_grad_grad:
    op: sigmoid_double_grad
    plain_slots: true
    slots: out=Out, grad_out=fwd_grad_out
  sigmoid_triple_grad:
    plain_slots: true
    slots: out=Out
  silu:
  silu_grad:
  soft_relu:
  soft_relu_grad:
  softmax:
  softmax_grad:
  softplus:
    kinds: beta=float, threshold=float
  softplus_double_grad:
    plain_slots: true
    slots: x=X
  softplus_grad:
    forward: softplus
  softshrink:
    attributes: threshold=lambda
  softshrink_grad:
    forward: softshrink
  softsign:
  softsign_grad:
  stanh:
  stanh_grad:
  swish:
    adds: beta=1.0
  swish_grad:
  tanh:
  tanh_grad:
  tanh_grad_grad:
    op: tanh_double_grad
    plain_slots: true
    slots: out=Out
  tanh_shrink:
  tanh_shrink_grad:
  tanh_triple_grad:
    plain_slots: true
    slots: out=Out
  thresholded_relu:
    needs: value=0
    omits: value
  thresholded_relu_grad:
