rules:
  abs:
  abs_double_grad:
    plain_slots: true
  abs_grad:
  acos:
  acos_grad:
  acosh:
  acosh_grad:
  allclose:
    slots: x=Input, y=Other
    tensors: rtol=Rtol, atol=Atol
    kinds: rtol=string, atol=string
  angle:
  angle_grad:
  argsort:
    needs: stable=false
    omits: stable
  argsort_grad:
  asin:
  asin_grad:
  asinh:
  asinh_grad:
  atan:
  atan2:
    slots: x=X1, y=X2
  atan2_grad:
    forward: atan2
  atan_grad:
  atanh:
  atanh_grad:
  bernoulli:
  bincount:
    kinds: minlength=int
  bitwise_and:
  bitwise_not:
  bitwise_or:
  bitwise_xor:
  ceil:
  ceil_grad:
  clip:
    tensors: min=Min, max=Max
  clip_double_grad:
    forward: clip
    plain_slots: true
    slots: x=X
  clip_grad:
    forward: clip
  complex:
    slots: real=X, imag=Y
  complex_grad:
    forward: complex
  conj:
  cos:
  cos_double_grad:
    plain_slots: true
    slots: x=X
  cos_grad:
  cos_triple_grad:
    plain_slots: true
    slots: x=X
  cosh:
  cosh_grad:
  digamma:
  digamma_grad:
  dirichlet:
  dist:
  dist_grad:
  elementwise_add:
    op: add
    handler: broadcast
    export: true
    adds: axis=-1
  elementwise_add_grad:
    op: add_grad
    handler: broadcast_grad
  elementwise_add_grad_grad:
    op: add_double_grad
    slots: grad_out=DOut, grad_x_grad=DDX, grad_y_grad=DDY, grad_out_grad=DDOut
  elementwise_add_triple_grad:
    op: add_triple_grad
    slots: grad_grad_x=DDX, grad_grad_y=DDY, grad_grad_out_grad=D_DDOut, grad_grad_x_grad=D_DDX,
      grad_grad_y_grad=D_DDY
  elementwise_div:
    op: divide
    handler: broadcast
    adds: axis=-1
  elementwise_div_grad:
    op: divide_grad
    handler: broadcast_grad
  elementwise_div_grad_grad:
    op: divide_double_grad
    slots: grad_out=Out, grad_x=DX, out_grad=DOut, grad_x_grad=DDX, grad_y_grad=DDY,
      grad_out_grad=DDOut
  elementwise_floordiv:
    op: floor_divide
    handler: broadcast
    adds: axis=-1
  elementwise_fmax:
    op: fmax
  elementwise_fmax_grad:
    op: fmax_grad
  elementwise_fmin:
    op: fmin
  elementwise_fmin_grad:
    op: fmin_grad
  elementwise_heaviside:
    op: heaviside
  elementwise_heaviside_grad:
    op: heaviside_grad
  elementwise_max:
    op: maximum
    handler: broadcast
    adds: axis=-1
  elementwise_max_grad:
    op: maximum_grad
    handler: broadcast_grad
  elementwise_min:
    op: minimum
    handler: broadcast
    adds: axis=-1
  elementwise_min_grad:
    op: minimum_grad
    handler: broadcast_grad
  elementwise_mod:
    op: remainder
    handler: broadcast
    adds: axis=-1
  elementwise_mul:
    op: multiply
    handler: broadcast
    adds: axis=-1
  elementwise_mul_grad:
    op: multiply_grad
    handler: broadcast_grad
  elementwise_mul_grad_grad:
    op: multiply_double_grad
    slots: grad_out=DOut, grad_x_grad=DDX, grad_y_grad=DDY, grad_out_grad=DDOut
  elementwise_mul_triple_grad:
    op: multiply_triple_grad
    slots: fwd_grad_out=DOut, fwd_grad_grad_x=DDX, fwd_grad_grad_y=DDY, grad_x_grad=D_DX,
      grad_y_grad=D_DY, grad_grad_out_grad=D_DDOut, x_grad=D_X, y_grad=D_Y,
      fwd_grad_out_grad=D_DOut, fwd_grad_grad_x_grad=D_DDX, fwd_grad_grad_y_grad=D_DDY
  elementwise_pow:
    adds: axis=-1
  elementwise_pow_grad:
  elementwise_sub:
    op: subtract
    handler: broadcast
    adds: axis=-1
  elementwise_sub_grad:
    op: subtract_grad
    handler: broadcast_grad
  elementwise_sub_grad_grad:
    op: subtract_double_grad
    slots: grad_out=DOut, grad_x_grad=DDX, grad_y_grad=DDY, grad_out_grad=DDOut
  equal:
    adds: axis=-1, force_cpu=false
  equal_all:
  erf:
  erf_grad:
  erfinv:
  erfinv_grad:
  exp:
  exp_grad:
  expm1:
  expm1_grad:
  exponential:
    op: exponential_
    attributes: lam=lambda
  floor:
  floor_grad:
  gaussian_inplace:
    plain_slots: true
  gaussian_inplace_grad:
    forward: gaussian_inplace
  gaussian_random:
    op: gaussian
    tensors: shape=ShapeTensorList|ShapeTensor
    kinds: shape=longs
  grad_add:
    op: add
    handler: broadcast
  greater_equal:
    adds: axis=-1, force_cpu=false
  greater_than:
    adds: axis=-1, force_cpu=false
  histogram:
    slots: input=X
    kinds: min=int, max=int
    needs: weight=none, density=false
    omits: density
  i0:
    plain_slots: true
  i0_grad:
    forward: i0
  i0e:
    plain_slots: true
  i0e_grad:
    forward: i0e
  i1:
    plain_slots: true
  i1_grad:
    forward: i1
  i1e:
    plain_slots: true
  i1e_grad:
    forward: i1e
  imag:
  imag_grad:
  increment:
    attributes: value=step
  isclose:
    slots: x=Input, y=Other
    tensors: rtol=Rtol, atol=Atol
    kinds: rtol=string, atol=string
  isfinite_v2:
    op: isfinite
  isinf_v2:
    op: isinf
  isnan_v2:
    op: isnan
  lerp:
  lerp_grad:
  less_equal:
    adds: axis=-1, force_cpu=false
  less_than:
    adds: axis=-1, force_cpu=false
  lgamma:
    - op: gammaln
      export: only
    - op: lgamma
  lgamma_grad:
  log:
  log10:
  log10_grad:
  log1p:
  log1p_grad:
  log2:
  log2_grad:
  log_grad:
  log_grad_grad:
    op: log_double_grad
    plain_slots: true
    slots: x=X
  logical_and:
  logical_not:
  logical_or:
  logical_xor:
  logit:
    kinds: eps=float
  logit_grad:
    forward: logit
  multinomial:
    kinds: num_samples=int
  nextafter:
    plain_slots: true
  norm:
  norm_grad:
  not_equal:
    adds: axis=-1, force_cpu=false
  partial_sum:
  partial_sum_grad:
  poisson:
  poisson_grad:
  polygamma:
    plain_slots: true
  polygamma_grad:
    forward: polygamma
  pow:
    attributes: y=factor
    blanks: FactorTensor
  pow_double_grad:
    plain_slots: true
    slots: x=X
    attributes: y=factor
  pow_grad:
    forward: pow
  pow_triple_grad:
    plain_slots: true
    slots: x=X, grad_grad_x=grad_grad_x
    attributes: y=factor
  randint:
    tensors: shape=ShapeTensorList|ShapeTensor
    kinds: shape=longs
    handler: randint
    adds: seed=0
  randperm:
  real:
  real_grad:
  reciprocal:
  reciprocal_grad:
  renorm:
  renorm_grad:
  round:
    needs: decimals=0
    omits: decimals
  round_grad:
  rsqrt:
  rsqrt_grad:
  rsqrt_grad_grad:
    op: rsqrt_double_grad
    plain_slots: true
    slots: out=Out
  scale:
    tensors: scale=ScaleTensor
    defaults: bias_after_scale=true
  searchsorted:
  segment_pool:
  segment_pool_grad:
  sign:
  sin:
  sin_double_grad:
    plain_slots: true
    slots: x=X
  sin_grad:
  sin_triple_grad:
    plain_slots: true
    slots: x=X
  sinh:
  sinh_grad:
  sqrt:
  sqrt_grad:
  sqrt_grad_grad:
    op: sqrt_double_grad
    plain_slots: true
    slots: out=Out
  square:
  square_grad:
  square_grad_grad:
    op: square_double_grad
    plain_slots: true
    slots: x=X
  tan:
  tan_grad:
  top_k_v2:
    op: topk
    tensors: k=K
    kinds: k=int
    casts: k=int32
  top_k_v2_grad:
    op: topk_grad
    forward: top_k_v2
  top_p_sampling:
    plain_slots: true
    kinds: seed=int
    defaults: mode=truncated
    needs: topp_seed=none, k=0, topk_scores=none, topk_ids=none
    omits: k
  trunc:
    slots: input=X
  trunc_grad:
    forward: trunc
  truncated_gaussian_random:
    defaults: a=-2, b=2
    needs: a=-2, b=2
    omits: a, b
  uniform_random:
    op: uniform
    tensors: shape=ShapeTensorList|ShapeTensor
    kinds: shape=longs
    adds: diag_num=0, diag_step=0, diag_val=1.0
  uniform_random_batch_size_like:
  uniform_random_inplace:
    op: uniform_inplace
  uniform_random_inplace_grad:
    op: uniform_inplace_grad
