ops:
  add_n:
    operands: list inputs
    inplace: true
    shape: add_n
    quirks: onednn @3.0.., onednn-refuses-empty @3.0..
  all:
    operands: x
    attributes: i64[] axis=[], bool keepdim=false
    shape: reduce as bool
    quirks: refuses-empty @..2.6
    lacks: complex64 complex128 @..2.6
  amax:
    operands: x
    attributes: i64[] axis=[], bool keepdim=false
    shape: reduce
    quirks: loses-nan @..2.6, refuses-empty @..3.0
  amax_grad:
    operands: x, out, out_grad
    attributes: i64[] axis=[], bool keepdim=false, bool reduce_all=false
    results: x_grad
    shape: gradient
  amin:
    operands: x
    attributes: i64[] axis=[], bool keepdim=false
    shape: reduce
    quirks: loses-nan @..2.6, refuses-empty @..3.0
  amin_grad:
    operands: x, out, out_grad
    attributes: i64[] axis=[], bool keepdim=false, bool reduce_all=false
    results: x_grad
    shape: gradient
  any:
    operands: x
    attributes: i64[] axis=[], bool keepdim=false
    shape: reduce as bool
    quirks: refuses-empty @..2.6
    lacks: complex64 complex128 @..2.6
  argmax:
    operands: x, scalar axis
    attributes: bool keepdims=false, bool flatten=false, dtype dtype=int64
    shape: arg_reduce as dtype
    quirks: refuses-empty @..3.0
    traits: counts
  argmin:
    operands: x, scalar axis
    attributes: bool keepdims=false, bool flatten=false, dtype dtype=int64
    shape: arg_reduce as dtype
    quirks: refuses-empty @..3.0
    traits: counts
  cummax:
    operands: x
    attributes: i32 axis=-1, dtype dtype=int64
    results: out, indices
    shape: along as _ dtype
  cummax_grad:
    forward: cummax
    operands: x, indices, out_grad
    shape: gradient
  cummin:
    operands: x
    attributes: i32 axis=-1, dtype dtype=int64
    results: out, indices
    shape: along as _ dtype
  cummin_grad:
    forward: cummin
    operands: x, indices, out_grad
    shape: gradient
  cumprod:
    operands: x
    attributes: i32 dim, bool exclusive=false @3.0.., bool reverse=false @3.0..
    inplace: true
    shape: along
  cumprod_grad:
    forward: cumprod
    operands: x, out, out_grad
    shape: gradient
  cumsum:
    operands: x, scalar axis=-1
    attributes: bool flatten=false, bool exclusive=false, bool reverse=false
    inplace: true
    shape: along
    lacks: complex64 complex128 @..3.0, uint8 int8 @..3.1
  cumsum_grad:
    forward: cumsum
    operands: x, out_grad, scalar axis=-1
    shape: gradient
  frobenius_norm:
    operands: x, ints axis=[0]
    attributes: bool keep_dim=false, bool reduce_all=false
    shape: reduce
    lacks: complex64 complex128 @..3.0
  frobenius_norm_grad:
    forward: frobenius_norm
    operands: x, out, out_grad, ints axis=[0]
    shape: gradient
  kthvalue:
    operands: x
    attributes: i32 k=1 @..3.0, i64 k=1 @3.1.., i32 axis=-1, bool keepdim=false
    results: out, indices
    shape: reduce as _ int64
    quirks: patched-on-load @3.2..
  kthvalue_grad:
    forward: kthvalue
    operands: x, indices, out_grad
    shape: gradient
  l1_norm:
    operands: x
    releases: 3.0..
    inplace: true
    shape: fixed
  l1_norm_grad:
    forward: l1_norm
    operands: x, out_grad
    releases: 3.0..
    shape: gradient
  logcumsumexp:
    operands: x
    attributes: i32 axis=-1, bool flatten=false, bool exclusive=false, bool reverse=false
    shape: along
  logcumsumexp_grad:
    forward: logcumsumexp
    operands: x, out, out_grad
    shape: gradient
  logsumexp:
    operands: x
    attributes: i64[] axis=[] @..2.6, i32[] axis=[] @3.0.., bool keepdim=false,
      bool reduce_all=false
    shape: reduce
    quirks: refuses-empty @..3.0
  logsumexp_grad:
    forward: logsumexp
    operands: x, out, out_grad
    shape: gradient
  max:
    operands: x, ints axis=[]
    attributes: bool keepdim=false
    shape: reduce maximum
    quirks: loses-nan @..2.6, refuses-empty @..3.0, onednn @3.0..
  max_grad:
    operands: x, out, out_grad, ints axis=[]
    attributes: bool keepdim=false, bool reduce_all=false
    results: x_grad
    shape: gradient
  max_with_index:
    operands: x
    attributes: number dim, bool keepdim=false, bool flatten=false
    results: values, indices
    releases: 3.2..
    shape: reduce as _ int64
  max_with_index_grad:
    operands: x, values, indices, values_grad
    attributes: number dim, bool keepdim=false
    results: x_grad
    releases: 3.2..
    shape: gradient
  mean:
    operands: x, ints axis=[] @3.0..
    attributes: intarray axis=[] @..2.6, bool keepdim=false
    shape: reduce
    quirks: refuses-empty @..3.0, onednn @3.0..
  mean_all:
    operands: x
    shape: fixed
  mean_all_grad:
    forward: mean_all
    operands: x, out_grad
    shape: gradient
  mean_double_grad:
    forward: mean
    operands: grad_x_grad, ints axis=[] @3.0..
    results: grad_out_grad
  mean_grad:
    operands: x, out_grad, ints axis=[] @3.0..
    attributes: intarray axis=[] @..2.6, bool keepdim=false, bool reduce_all=false
    results: x_grad
    shape: gradient
  median:
    operands: x
    attributes: intarray axis=[], bool keepdim=true, str mode=avg
    results: out, medians
    releases: 3.2..
    shape: median as _ int64
  median_grad:
    forward: median
    operands: x, out, medians, out_grad
    releases: 3.2..
    shape: gradient
  min:
    operands: x, ints axis=[]
    attributes: bool keepdim=false
    shape: reduce minimum
    quirks: loses-nan @..2.6, refuses-empty @..3.0, onednn @3.0..
  min_grad:
    operands: x, out, out_grad, ints axis=[]
    attributes: bool keepdim=false, bool reduce_all=false
    results: x_grad
    shape: gradient
  min_with_index:
    operands: x
    attributes: number dim, bool keepdim=false, bool flatten=false
    results: values, indices
    releases: 3.2..
    shape: reduce as _ int64
  min_with_index_grad:
    operands: x, values, indices, values_grad
    attributes: number dim, bool keepdim=false
    results: x_grad
    releases: 3.2..
    shape: gradient
  mode:
    operands: x
    attributes: i32 axis=-1, bool keepdim=false
    results: out, indices
    shape: reduce as _ int64
  mode_grad:
    forward: mode
    operands: x, indices, out_grad
    shape: gradient
  nanmedian:
    operands: x
    attributes: intarray axis=[], bool keepdim=true, str mode=avg @3.0..
    results: out, medians
    shape: median as _ int64
  nanmedian_grad:
    forward: nanmedian
    operands: x, out @3.2.., medians, out_grad
    shape: gradient
  nansum:
    operands: x
    attributes: intarray axis=[], dtype dtype=Undefined, bool keepdim=false
    releases: 3.3..
    shape: sum as dtype
  nansum_grad:
    operands: x, out_grad
    attributes: intarray axis=[], bool keepdim=false, bool reduce_all=false
    results: x_grad
    releases: 3.3..
    shape: gradient
  p_norm:
    operands: x
    attributes: f32 porder=2, i32 axis=-1, f32 epsilon=1e-12, bool keepdim=false,
      bool asvector=false
    shape: reduce
    quirks: refuses-empty @..3.0
  p_norm_grad:
    forward: p_norm
    operands: x, out, out_grad
    shape: gradient
  prod:
    operands: x, ints dims=[0] @..2.6, ints axis=[0] @3.0..
    attributes: bool keep_dim=false @..2.6, bool keepdim=false @3.0.., bool reduce_all=false
    shape: reduce multiply
    quirks: refuses-empty @..3.0
    lacks: complex64 complex128 @..2.6
    renamed: keep_dim=keepdim, dims=axis
  prod_grad:
    forward: prod
    operands: x, out, out_grad, ints dims=[0] @..2.6, ints axis=[0] @3.0..
    shape: gradient
    renamed: keep_dim=keepdim, dims=axis
  reduce_as:
    operands: x, target
    releases: 3.0..
    shape: sum_like
  reduce_as_grad:
    operands: x, target, out_grad
    results: x_grad
    releases: 3.0..
    shape: gradient
  squared_l2_norm:
    operands: x
    shape: fixed 1
  squared_l2_norm_grad:
    forward: squared_l2_norm
    operands: x, out_grad
    shape: gradient
  std:
    operands: x
    attributes: i64[] axis=[], bool keepdim=false, bool unbiased=true, f64 correction=1
    releases: 3.3..
    shape: reduce
  std_grad:
    forward: std
    operands: x, out, out_grad
    releases: 3.3..
    shape: gradient
  sum:
    operands: x, ints axis=[]
    attributes: dtype dtype=Undefined, bool keepdim=false
    shape: sum as dtype
    quirks: refuses-empty @..2.6, onednn @3.0.., onednn-keeps-dtype, onednn-refuses-empty @3.0..3.2
  sum_double_grad:
    operands: grad_x_grad, ints axis=[]
    attributes: bool keepdim=false
    results: grad_out_grad
  sum_grad:
    operands: x, out_grad, ints axis=[]
    attributes: bool keepdim=false, bool reduce_all=false
    results: x_grad
    shape: gradient
  var:
    operands: x
    attributes: i64[] axis=[], bool keepdim=false, bool unbiased=true, f64 correction=1
    releases: 3.3..
    shape: reduce
  var_grad:
    forward: var
    operands: x, out_grad
    releases: 3.3..
    shape: gradient
  variance:
    operands: x
    attributes: i64[] axis=[], bool keepdim=false
    releases: 3.0..
    shape: reduce
