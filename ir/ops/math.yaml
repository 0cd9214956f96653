ops:
  abs:
    operands: x
    inplace: true
    shape: same x as real
    quirks: onednn @3.0.., onednn-refuses-empty @3.0..3.2
    traits: counts
  abs_double_grad:
    operands: x, grad_x_grad
    results: grad_out_grad
  abs_grad:
    forward: abs
    operands: x, out_grad
    shape: gradient
  abs_triple_grad:
    operands: x, grad_out_grad_grad
    results: grad_x_grad_grad
    releases: 3.0..
  acos:
    operands: x
    inplace: true
    shape: same x as float
  acos_double_grad:
    operands: x, grad_out, grad_x_grad
    results: x_grad, grad_out_grad
    releases: 3.0..
    inplace: true
    shape: gradient
    effects: updates grad_out_grad=grad_x_grad
  acos_grad:
    forward: acos
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  acosh:
    operands: x
    inplace: true
    shape: same x as float
  acosh_grad:
    forward: acosh
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  add:
    operands: x, y
    inplace: true
    shape: arithmetic add
    quirks: refuses-empty @..2.6, onednn @3.0.., onednn-refuses-empty @3.0..3.2, onednn-fuses-doubles @2.6..
    lacks: bool uint8 int8 @..2.6
    traits: keeps-sign
  add_double_grad:
    operands: y, grad_out, grad_x_grad?, grad_y_grad?
    attributes: i32 axis=-1
    results: grad_out_grad
    inplace: true
    shape: gradient
    effects: updates grad_out_grad=grad_x_grad
  add_grad:
    operands: x, y, out_grad
    attributes: i32 axis=-1
    results: x_grad, y_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  add_n_with_kernel:
    operands: list inputs
    releases: ..2.6
    shape: add_n
  add_triple_grad:
    operands: grad_grad_x, grad_grad_y, grad_grad_out_grad
    attributes: i32 axis=-1
    results: grad_grad_x_grad, grad_grad_y_grad
    inplace: true
    shape: gradient
    effects: updates grad_grad_x_grad=grad_grad_out_grad
  allclose:
    operands: x, y, scalar rtol=1e-05, scalar atol=1e-08
    attributes: bool equal_nan=false
    shape: fixed as bool
    lacks: bool int32 int64 @..2.6
  angle:
    operands: x
    shape: same x as real
    quirks: other-at-nan @..3.0
  angle_grad:
    forward: angle
    operands: x, out_grad
    shape: gradient
  argsort:
    operands: x
    attributes: i32 axis=-1, bool descending=false, bool stable=false @3.0..
    results: out, indices
    shape: along as _ int64
    lacks: uint8 int16 float16 bfloat16 @..3.1
  argsort_grad:
    forward: argsort
    operands: indices, x, out_grad
    shape: gradient
  asin:
    operands: x
    inplace: true
    shape: same x as float
  asin_grad:
    forward: asin
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  asinh:
    operands: x
    inplace: true
    shape: same x as float
  asinh_grad:
    forward: asinh
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  atan:
    operands: x
    inplace: true
    shape: same x as float
  atan2:
    operands: x, y
    shape: broadcast as float
  atan2_grad:
    forward: atan2
    operands: x, y, out_grad
    shape: gradient
  atan_grad:
    forward: atan
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  atanh:
    operands: x
    inplace: true
    shape: same x as float
  atanh_grad:
    forward: atanh
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  bernoulli:
    operands: x
    shape: same
    effects: random
  bincount:
    operands: x, weights?, scalar minlength=0
    shape: fixed ? as float
    quirks: refuses-empty @..3.0
  binomial:
    operands: count, prob
    releases: 3.0..
    shape: same count as int64
    effects: random
  bitwise_and:
    operands: x, y
    inplace: true
    shape: arithmetic
  bitwise_left_shift:
    operands: x, y
    attributes: bool is_arithmetic=true
    releases: 3.0..
    inplace: true
    shape: broadcast
  bitwise_not:
    operands: x
    inplace: true
    shape: same
  bitwise_or:
    operands: x, y
    inplace: true
    shape: arithmetic
  bitwise_right_shift:
    operands: x, y
    attributes: bool is_arithmetic=true
    releases: 3.0..
    inplace: true
    shape: broadcast
  bitwise_xor:
    operands: x, y
    inplace: true
    shape: arithmetic
  ceil:
    operands: x
    inplace: true
    shape: rounding up as float
    quirks: floats-only @..3.1
    lacks: float16 bfloat16 @..3.1
  ceil_grad:
    forward: ceil
    operands: out_grad
    inplace: true
    shape: same out_grad
  clip:
    operands: x, scalar min, scalar max
    inplace: true
    shape: same
    quirks: onednn @3.0.., onednn-refuses-empty @3.0..
    traits: keeps-sign
  clip_double_grad:
    operands: x, grad_x_grad, scalar min=0.0, scalar max=0.0
    results: grad_out_grad
  clip_grad:
    forward: clip
    operands: x, out_grad, scalar min=0.0, scalar max=0.0
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  complex:
    operands: real, imag
    shape: broadcast as complex
  complex_grad:
    forward: complex
    operands: real, imag, out_grad
    shape: gradient
  conj:
    operands: x
    shape: same
  conj_grad:
    forward: conj
    operands: out_grad
    shape: same out_grad
  copysign:
    operands: x, y
    releases: 3.0..
    inplace: true
    shape: broadcast
  copysign_grad:
    forward: copysign
    operands: x, y, out_grad
    releases: 3.0..
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  cos:
    operands: x
    inplace: true
    shape: same x as float
  cos_double_grad:
    operands: x, grad_out? @..2.6, grad_out @3.0.., grad_x_grad
    results: x_grad, grad_out_grad
    inplace: true
    shape: gradient
    effects: updates grad_out_grad=grad_x_grad
  cos_grad:
    forward: cos
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  cos_triple_grad:
    operands: x, grad_out_forward?, grad_x_grad_forward?, grad_x_grad, grad_out_grad_grad?
    results: x_grad, grad_out_forward_grad, grad_x_grad_forward_grad
    inplace: true
    shape: gradient
    effects: updates grad_out_forward_grad=grad_x_grad_forward
  cosh:
    operands: x
    inplace: true
    shape: same x as float
  cosh_grad:
    forward: cosh
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  digamma:
    operands: x
    inplace: true
    shape: same x as float
    quirks: other-at-zero @..3.0
  digamma_grad:
    forward: digamma
    operands: x, out_grad
    shape: gradient
  dirichlet:
    operands: alpha
    shape: same
    effects: random
  dist:
    operands: x, y
    attributes: f32 p=2
    shape: fixed
  dist_grad:
    forward: dist
    operands: x, y, out, out_grad
    shape: gradient
  distributed_push_sparse:
    operands: list ids, list shows, list clicks
    attributes: i32 table_id=0, i32 size=8, bool is_distributed=false,
      str push_sparse_version=push_sparse, i64 padding_idx=-1, dtype dtype=float32,
      bool is_test=false, bool use_cvm_op=false
    results: list output
    releases: 3.0
    effects: external
  divide:
    operands: x, y
    inplace: true
    shape: arithmetic divide as float
    quirks: refuses-empty @..2.6, onednn @3.0.., onednn-refuses-empty @3.0..3.2, onednn-fuses-doubles @3.0..
  divide_double_grad:
    operands: y, out, grad_x @..2.6, grad_out @3.0.., grad_x? @3.0.., grad_x_grad?, grad_y_grad?
    attributes: i32 axis=-1
    results: y_grad, out_grad, grad_out_grad
    inplace: true
    shape: gradient
    effects: updates grad_out_grad=grad_x_grad
  divide_grad:
    operands: x, y, out, out_grad
    attributes: i32 axis=-1
    results: x_grad, y_grad
    shape: gradient
  elementwise_pow:
    operands: x, y
    shape: broadcast
    lacks: complex64 complex128 @..3.0
  elementwise_pow_grad:
    forward: elementwise_pow
    operands: x, y, out_grad
    shape: gradient
  equal:
    operands: x, y
    inplace: true
    shape: broadcast as bool
    quirks: coarse-equality @..3.0, refuses-empty @..2.6
    lacks: complex64 complex128 @..2.6
  equal_all:
    operands: x, y
    shape: fixed as bool
    quirks: coarse-equality @..3.0
  erf:
    operands: x
    inplace: true
    shape: same x as float
  erf_grad:
    forward: erf
    operands: x, out_grad
    shape: gradient
  erfinv:
    operands: x
    inplace: true
    shape: same x as float
  erfinv_grad:
    forward: erfinv
    operands: out, out_grad
    shape: same out_grad
  exp:
    operands: x
    inplace: true
    shape: same x as float
    quirks: onednn @3.0.., onednn-refuses-empty @3.0..3.2
  exp_double_grad:
    operands: out, grad_out, grad_x_grad
    results: out_grad, grad_out_grad
    releases: 3.0..
    shape: gradient
  exp_grad:
    forward: exp
    operands: out, out_grad
    inplace: true
    shape: same out_grad
    effects: updates x_grad=out_grad
  expm1:
    operands: x
    inplace: true
    shape: same x as float
  expm1_grad:
    forward: expm1
    operands: out, out_grad
    inplace: true
    shape: same out_grad
    effects: updates x_grad=out_grad
  exponential_:
    operands: x
    attributes: f32 lam=1
    shape: same
    effects: random
  exponential__grad:
    operands: out_grad
    results: x_grad
    releases: 3.0..
  exponential_grad:
    operands: out_grad
    results: x_grad
    releases: ..2.6
  floor:
    operands: x
    inplace: true
    shape: rounding down as float
    quirks: floats-only @..3.1
    lacks: float16 bfloat16 @..3.1
  floor_divide:
    operands: x, y
    inplace: true
    shape: arithmetic floor_divide
    traits: keeps-sign
  floor_grad:
    forward: floor
    operands: out_grad
    inplace: true
    shape: same out_grad
  fmax:
    operands: x, y
    shape: broadcast
  fmax_grad:
    forward: fmax
    operands: x, y, out_grad
    shape: gradient
  fmin:
    operands: x, y
    shape: broadcast
  fmin_grad:
    forward: fmin
    operands: x, y, out_grad
    shape: gradient
  gammaincc:
    operands: x, y
    releases: 3.0..
    inplace: true
    shape: broadcast
  gammaincc_grad:
    operands: x, y, out_grad
    results: y_grad
    releases: 3.0..
    shape: gradient
  gammaln:
    operands: x
    releases: 3.0..
    inplace: true
    shape: same x as float
  gammaln_grad:
    forward: gammaln
    operands: x, out_grad
    releases: 3.0..
    shape: gradient
  gaussian:
    operands: ints shape=[]
    attributes: f32 mean=0, f32 std=1, i32 seed=0, dtype dtype=float32, place place
    shape: create as dtype
    lacks: float16 bfloat16 complex64 complex128 @..2.6
    effects: random
  gaussian_inplace:
    operands: x
    attributes: f32 mean=0, f32 std=1, i32 seed=0
    inplace: true
    shape: same
    lacks: complex64 complex128 @..2.6
    effects: random
  gaussian_inplace_grad:
    forward: gaussian_inplace
    operands: out_grad
    inplace: true
    shape: same out_grad
  greater_equal:
    operands: x, y
    inplace: true
    shape: broadcast as bool
    quirks: refuses-empty @..2.6
    lacks: complex64 complex128 @..3.0
  greater_than:
    operands: x, y
    inplace: true
    shape: broadcast as bool
    quirks: refuses-empty @..2.6
    lacks: complex64 complex128 @..3.0
  heaviside:
    operands: x, y
    shape: broadcast
  heaviside_grad:
    forward: heaviside
    operands: x, y, out_grad
    shape: gradient
  histogram:
    operands: input, weight? @3.0..
    attributes: i64 bins=100, i32 min=0 @..2.6, i32 max=0 @..2.6, f32 min=0 @3.0..,
      f32 max=0 @3.0.., bool density=false @3.0..
    shape: histogram
    quirks: refuses-empty @..3.0
  i0:
    operands: x
    inplace: true
    shape: same x as float
  i0_grad:
    forward: i0
    operands: x, out_grad
    shape: gradient
  i0e:
    operands: x
    shape: same x as float
  i0e_grad:
    forward: i0e
    operands: x, out, out_grad
    shape: gradient
  i1:
    operands: x
    shape: same x as float
  i1_grad:
    forward: i1
    operands: x, out, out_grad
    shape: gradient
  i1e:
    operands: x
    shape: same x as float
  i1e_grad:
    forward: i1e
    operands: x, out, out_grad
    shape: gradient
  imag:
    operands: x
    shape: same x as real
  imag_grad:
    forward: imag
    operands: out_grad
  increment:
    operands: x
    attributes: f32 value=1
    inplace: true
    shape: same
  int_bincount:
    operands: x
    attributes: i64 low, i64 high, i64 dtype
    releases: 3.1..
    shape: fixed ? as float
  isclose:
    operands: x, y, scalar rtol=1e-05, scalar atol=1e-08
    attributes: bool equal_nan=false
    shape: broadcast as bool
  isfinite:
    operands: x
    shape: same x as bool
    lacks: complex64 complex128 @..2.6
  isfinite_sr:
    operands: x
    shape: same x as bool
  isinf:
    operands: x
    shape: same x as bool
    lacks: uint8 int8 int16 complex64 complex128 @..2.6
  isinf_sr:
    operands: x
    shape: same x as bool
  isnan:
    operands: x
    shape: same x as bool
    lacks: complex64 complex128 @..2.6
  isnan_sr:
    operands: x
    shape: same x as bool
  lerp:
    operands: x, y, weight
    inplace: true
    shape: broadcast x y weight
  lerp_grad:
    operands: x, y, weight, out, out_grad
    results: x_grad, y_grad
    shape: gradient
  less_equal:
    operands: x, y
    inplace: true
    shape: broadcast as bool
    quirks: refuses-empty @..2.6
    lacks: complex64 complex128 @..3.0
  less_than:
    operands: x, y
    inplace: true
    shape: broadcast as bool
    quirks: refuses-empty @..2.6
    lacks: complex64 complex128 @..3.0
  lgamma:
    operands: x
    inplace: true
    shape: same x as float
  lgamma_grad:
    forward: lgamma
    operands: x, out_grad
    shape: gradient
  log:
    operands: x
    inplace: true
    shape: same x as float
    lacks: complex64 complex128 @..2.6
  log10:
    operands: x
    inplace: true
    shape: same x as float
    lacks: complex64 complex128 @..2.6
  log10_grad:
    forward: log10
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  log1p:
    operands: x
    inplace: true
    shape: same x as float
    lacks: complex64 complex128 @..2.6
  log1p_grad:
    forward: log1p
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  log2:
    operands: x
    inplace: true
    shape: same x as float
    lacks: complex64 complex128 @..2.6
  log2_grad:
    forward: log2
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  log_double_grad:
    operands: x, grad_out, grad_x_grad
    results: x_grad, grad_out_grad
    inplace: true
    shape: gradient
    effects: updates grad_out_grad=grad_x_grad
  log_grad:
    forward: log
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  logical_and:
    operands: x, y
    inplace: true
    shape: broadcast as bool
    quirks: refuses-empty @..2.6
  logical_not:
    operands: x
    inplace: true
    shape: same x as bool
  logical_or:
    operands: x, y
    inplace: true
    shape: broadcast as bool
    quirks: refuses-empty @..2.6
  logical_xor:
    operands: x, y
    inplace: true
    shape: broadcast as bool
  logit:
    operands: x
    attributes: f32 eps=1e-06 @..3.2, f64 eps=1e-06 @3.3..
    inplace: true
    shape: same x as float
    quirks: patched-on-load @3.3
  logit_grad:
    forward: logit
    operands: x, out_grad
    shape: gradient
  maximum:
    operands: x, y
    shape: arithmetic maximum
    quirks: drops-first-nan @..3.0, refuses-empty @..2.6
    traits: keeps-sign
  maximum_grad:
    forward: maximum
    operands: x, y, out_grad
    shape: gradient
  minimum:
    operands: x, y
    shape: arithmetic minimum
    quirks: drops-first-nan @..3.0, refuses-empty @..2.6
    traits: keeps-sign
  minimum_grad:
    forward: minimum
    operands: x, y, out_grad
    shape: gradient
  multinomial:
    operands: x, scalar num_samples=1
    attributes: bool replacement=false
    shape: dims x[...,classes] -> [...,num_samples] as int64
    effects: random
  multiply:
    operands: x, y
    inplace: true
    shape: arithmetic multiply
    quirks: refuses-empty @..2.6, onednn @3.0.., onednn-refuses-empty @3.0..3.2, onednn-fuses-doubles @2.6..
    traits: keeps-sign
  multiply_double_grad:
    operands: x, y, grad_out, grad_x_grad?, grad_y_grad?
    attributes: i32 axis=-1
    results: x_grad, y_grad, grad_out_grad
    inplace: true
    shape: gradient
    effects: updates grad_out_grad=grad_x_grad
  multiply_grad:
    operands: x, y, out_grad
    attributes: i32 axis=-1
    results: x_grad, y_grad
    shape: gradient
  multiply_sr:
    operands: x, y
    inplace: true
    shape: same
  multiply_triple_grad:
    operands: x, y, fwd_grad_out, fwd_grad_grad_x?, fwd_grad_grad_y?, grad_x_grad?, grad_y_grad?,
      grad_grad_out_grad?
    attributes: i32 axis=-1
    results: x_grad, y_grad, fwd_grad_out_grad, fwd_grad_grad_x_grad, fwd_grad_grad_y_grad
    shape: gradient
  nextafter:
    operands: x, y
    shape: broadcast
  norm:
    operands: x
    attributes: i32 axis, f32 epsilon=1e-10, bool is_test=false
    results: out, norm
    shape: same
  norm_grad:
    forward: norm
    operands: x, norm, out_grad
    shape: gradient
  not_equal:
    operands: x, y
    inplace: true
    shape: broadcast as bool
    quirks: coarse-equality @..3.0, refuses-empty @..2.6
    lacks: complex64 complex128 @..2.6
  partial_sum:
    operands: list x
    attributes: i32 start_index=0, i32 length=-1
    releases: 3.0..
    shape: partial_sum
  partial_sum_grad:
    forward: partial_sum
    operands: list x, out_grad
    releases: 3.0..
    shape: gradient
  poisson:
    operands: x
    shape: same
    effects: random
  poisson_grad:
    forward: poisson
    operands: out_grad
    shape: same out_grad
  polygamma:
    operands: x
    attributes: i32 n
    inplace: true
    shape: same x as float
  polygamma_grad:
    forward: polygamma
    operands: x, out_grad
    shape: gradient
  pow:
    operands: x
    attributes: number y=1.0
    inplace: true
    shape: same
    lacks: complex64 complex128 @..2.6
  pow_double_grad:
    forward: pow
    operands: x, grad_out, grad_x_grad
    results: x_grad, grad_out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=grad_x_grad
  pow_grad:
    forward: pow
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  pow_triple_grad:
    forward: pow
    operands: x, grad_out, grad_grad_x, grad_x_grad, grad_grad_out_grad?
    results: x_grad, grad_out_grad, grad_grad_x_grad
    shape: gradient
  pull_box_sparse:
    operands: w, list ids
    attributes: bool is_sparse=false, bool is_distributed=false, i32 size=1
    results: list out
    releases: 3.0
    effects: external
  pull_gpups_sparse:
    operands: w?, list ids
    attributes: i32[] size=[], bool is_sparse=false, bool is_distributed=false
    results: list out
    releases: 3.0
    effects: external
  pull_sparse_v2:
    operands: list ids, list w
    attributes: i32 embedding_dim=11, i32 table_id=0, str accessor_class="", str ctr_label_name="",
      i32 padding_id=0, bool scale_sparse_grad=true, str[] input_names=[], bool is_distributed=true
    results: list out
    releases: 3.0
    effects: external
  pull_sparse_v2_grad:
    operands: list ids, list w, list out_grad
    attributes: i32 embedding_dim=11, i32 table_id=0, str accessor_class="", str ctrlabel_name="",
      i32 padding_id=0, bool scale_sparse_grad=true, str[] input_names=[], bool is_distributed=true
    results: list out_grad_out
    releases: 3.0
  push_box_sparse:
    operands: list ids, list out_grad_in
    attributes: bool is_sparse=false, bool is_distributed=false, i32 size=1
    results: list out_grad_out
    releases: 3.0
    inplace: true
    shape: same out_grad_in
    effects: updates out_grad_out=out_grad_in, external
  push_dense:
    operands: list ids
    attributes: i32 table_id=-1, f32 scale_data_norm=-1, str[] input_names=[]
    results: ""
    releases: 3.0
    effects: external
  push_gpups_sparse:
    operands: list ids, list out_grad
    attributes: i32[] size, bool is_sparse, bool is_distributed
    results: list out_grad_grad
    releases: 3.0
    inplace: true
    shape: same out_grad
    effects: updates out_grad_grad=out_grad, external
  push_sparse_v2:
    operands: list ids, list w, list out_grad_in
    attributes: i32 embedding_dim=11, i32 table_id=0, str accessor_class="", str ctr_label_name="",
      i32 padding_id=0, bool scale_sparse_grad=true, str[] input_names=[], bool is_distributed=true
    results: list out_grad_out
    releases: 3.0
    inplace: true
    shape: same out_grad_in
    effects: updates out_grad_out=out_grad_in, external
  randint:
    operands: ints shape=[]
    attributes: i32 low, i32 high, dtype dtype=int64, place place
    shape: create as dtype
    effects: random
  random:
    operands: x
    attributes: i64 from, i64 to
    releases: 3.3..
    inplace: true
    shape: same
    effects: random
  random_grad:
    forward: random
    operands: out_grad
    releases: 3.3..
    inplace: true
  randperm:
    attributes: i32 n, dtype dtype=int64, place place
    shape: fixed n as dtype
    effects: random
  real:
    operands: x
    shape: same x as real
  real_grad:
    forward: real
    operands: out_grad
  reciprocal:
    operands: x
    inplace: true
    shape: same x as float
    lacks: complex64 complex128 @..2.6
  reciprocal_grad:
    forward: reciprocal
    operands: out, out_grad
    inplace: true
    shape: same out_grad
    effects: updates x_grad=out_grad
  remainder:
    operands: x, y
    inplace: true
    shape: arithmetic remainder
    quirks: refuses-empty @..2.6
    lacks: complex64 complex128 @..3.0
    traits: keeps-sign
  remainder_grad:
    forward: remainder
    operands: x, y, out_grad
    releases: 3.0..
    shape: gradient
  renorm:
    operands: x
    attributes: f32 p, i32 axis, f32 max_norm
    inplace: true
    shape: same
  renorm_grad:
    forward: renorm
    operands: x, out_grad
    shape: gradient
  rint:
    operands: x
    releases: 3.1..
    inplace: true
    shape: same x as float
  rint_grad:
    forward: rint
    operands: out_grad
    releases: 3.1..
    inplace: true
    shape: same out_grad
  round:
    operands: x
    attributes: i32 decimals=0 @3.0..
    inplace: true
    shape: same x as float
    quirks: halves-away @..3.0, floats-only @..3.0, onednn-halves-to-even @..3.0
    lacks: complex64 complex128 @..3.0
  round_grad:
    operands: out_grad
    results: x_grad
    inplace: true
  rsqrt:
    operands: x
    inplace: true
    shape: same x as float
  rsqrt_double_grad:
    operands: out, grad_x, grad_x_grad
    results: out_grad, grad_out_grad
    inplace: true
    shape: gradient
    effects: updates grad_out_grad=grad_x_grad
  rsqrt_grad:
    forward: rsqrt
    operands: out, out_grad
    inplace: true
    shape: same out_grad
    effects: updates x_grad=out_grad
  scale:
    operands: x, scalar scale=1.0
    attributes: f32 bias=0 @..2.6, number bias=0.0 @3.0.., bool bias_after_scale=true
    inplace: true
    shape: scale
    quirks: onednn @3.0.., onednn-refuses-empty @3.0.., onednn-fuses-doubles @3.0..
    traits: keeps-sign
  scale_grad:
    operands: out_grad, scalar scale=1.0
    results: x_grad
  scale_sr:
    operands: x, scalar scale=1.0
    attributes: f32 bias=0 @..2.6, number bias=0.0 @3.0.., bool bias_after_scale=true
    inplace: true
    shape: same
  searchsorted:
    operands: sorted_sequence, values
    attributes: bool out_int32=false, bool right=false
    shape: search
  segment_pool:
    operands: x, segment_ids
    attributes: str pooltype=SUM (SUM|MEAN|MIN|MAX)
    results: out, summed_ids
    shape: rows
  segment_pool_grad:
    forward: segment_pool
    operands: x, segment_ids, out, summed_ids?, out_grad
    results: x_grad
    shape: gradient
  send_and_recv:
    operands: list x
    attributes: str message_name, str[] send_var_name, str[] recv_var_name, i32 trainer_id=0,
      str mode=forward, str[] endpoints, str[] next_endpoints, str[] previous_endpoints
    results: list out
    releases: 3.0
    inplace: true
    effects: external
  sign:
    operands: x
    shape: same
    lacks: complex64 complex128 @..2.6
  sign_grad:
    forward: sign
    operands: out_grad
    shape: same out_grad
  sin:
    operands: x
    inplace: true
    shape: same x as float
  sin_double_grad:
    operands: x, grad_out? @..2.6, grad_out @3.0.., grad_x_grad
    results: x_grad, grad_out_grad
    inplace: true
    shape: gradient
    effects: updates grad_out_grad=grad_x_grad
  sin_grad:
    forward: sin
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  sin_triple_grad:
    operands: x, grad_out_forward?, grad_x_grad_forward?, grad_x_grad, grad_out_grad_grad?
    results: x_grad, grad_out_forward_grad, grad_x_grad_forward_grad
    inplace: true
    shape: gradient
    effects: updates grad_out_forward_grad=grad_x_grad_forward
  sinh:
    operands: x
    inplace: true
    shape: same x as float
  sinh_grad:
    forward: sinh
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  sqrt:
    operands: x
    inplace: true
    shape: same x as float
    lacks: complex64 complex128 @..2.6
    quirks: onednn @3.0.., onednn-refuses-empty @3.0..3.2
  sqrt_double_grad:
    operands: out, grad_x, grad_x_grad
    results: out_grad, grad_out_grad
    inplace: true
    shape: gradient
    effects: updates grad_out_grad=grad_x_grad
  sqrt_grad:
    forward: sqrt
    operands: out, out_grad
    inplace: true
    shape: same out_grad
    effects: updates x_grad=out_grad
  sqrt_sr:
    operands: x
    inplace: true
    shape: same
  square:
    operands: x
    inplace: 3.0..
    shape: same
    lacks: complex64 complex128 @..2.6
  square_double_grad:
    operands: x, grad_out, grad_x_grad
    results: x_grad, grad_out_grad
    inplace: true
    shape: gradient
    effects: updates grad_out_grad=grad_x_grad
  square_grad:
    forward: square
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  square_sr:
    operands: x
    inplace: 3.0..
    shape: same
  standard_gamma:
    operands: x
    releases: 3.0..
    shape: same
    effects: random
  straight_through_estimator_grad:
    operands: out_grad
    results: x_grad
    releases: 3.0..
  subtract:
    operands: x, y
    inplace: true
    shape: arithmetic subtract
    quirks: refuses-empty @..2.6, onednn @3.0.., onednn-refuses-empty @3.0..3.2, onednn-fuses-doubles @2.6..
  subtract_double_grad:
    operands: y, grad_out, grad_x_grad?, grad_y_grad?
    attributes: i32 axis=-1
    results: grad_out_grad
    inplace: true
    shape: gradient
    effects: updates grad_out_grad=grad_x_grad
  subtract_grad:
    operands: x, y, out_grad
    attributes: i32 axis=-1
    results: x_grad, y_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  tan:
    operands: x
    inplace: true
    shape: same x as float
  tan_grad:
    forward: tan
    operands: x, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  top_p_sampling:
    operands: x, ps, threshold?, topp_seed? @3.0..
    attributes: i32 seed=-1 @..3.2, i64 seed=-1 @3.3.., i32 k=0 @3.0.., str mode=truncate @3.0..
    results: out, ids, topk_scores @3.0.., topk_ids @3.0..
    shape: dims x[n,classes] -> [n,1] [n,1] as _ int64
    quirks: patched-on-load @3.3
    effects: random
  topk:
    operands: x, scalar k=1
    attributes: i32 axis=-1, bool largest=true, bool sorted=true
    results: out, indices
    shape: topk as _ int64
    quirks: refuses-empty @..3.0
    lacks: float16 @..2.6
  topk_grad:
    forward: topk
    operands: x, indices, out_grad, scalar k=1
    shape: gradient
  trunc:
    operands: input
    inplace: true
    shape: same input as float
  trunc_divide:
    operands: x, y
    releases: 3.3..
    inplace: true
    shape: arithmetic
  trunc_grad:
    forward: trunc
    operands: out_grad
  truncated_gaussian_random:
    attributes: i32[] shape, f32 mean=0, f32 std=1, i32 seed=0, f32 a @3.0.., f32 b @3.0..,
      dtype dtype=float32, place place
    shape: create as dtype
    lacks: bfloat16 @..3.2
    effects: random
  uniform:
    operands: ints shape=[], scalar min=-1.0, scalar max=1.0
    attributes: dtype dtype=float32, i32 seed=0, place place
    shape: create as dtype
    lacks: float16 @..2.6, complex64 complex128 @..3.2
    effects: random
  uniform_inplace:
    operands: x
    attributes: f32 min=-1, f32 max=1, i32 seed=0, i32 diag_num=0, i32 diag_step=0, f32 diag_val=1
    inplace: true
    shape: same
    effects: random
  uniform_inplace_grad:
    forward: uniform_inplace
    operands: out_grad
    inplace: true
    shape: same out_grad
  uniform_random_batch_size_like:
    operands: input
    attributes: i32[] shape, i32 input_dim_idx=0, i32 output_dim_idx=0, f32 min=-1, f32 max=1,
      i32 seed=0, i32 diag_num=0, i32 diag_step=0, f32 diag_val=1, dtype dtype=float32
    shape: batch_size_like as dtype
    effects: random
  uniform_random_batch_size_like_sr:
    operands: input
    attributes: i32[] shape, i32 input_dim_idx=0, i32 output_dim_idx=0, f32 min=-1, f32 max=1,
      i32 seed=0, i32 diag_num=0, i32 diag_step=0, f32 diag_val=1, dtype dtype=float32
    releases: 3.0..
    shape: batch_size_like as dtype
    effects: random
