ops:
  add_n:
    operands: list inputs
    inplace: true
  all:
    operands: x
    attributes: i64[] axis=[], bool keepdim=false
  amax:
    operands: x
    attributes: i64[] axis=[], bool keepdim=false
  amax_grad:
    operands: x, out, out_grad
    attributes: i64[] axis=[], bool keepdim=false, bool reduce_all=false
    results: x_grad
  amin:
    operands: x
    attributes: i64[] axis=[], bool keepdim=false
  amin_grad:
    operands: x, out, out_grad
    attributes: i64[] axis=[], bool keepdim=false, bool reduce_all=false
    results: x_grad
  any:
    operands: x
    attributes: i64[] axis=[], bool keepdim=false
  argmax:
    operands: x, scalar axis
    attributes: bool keepdims=false, bool flatten=false, dtype dtype=int64
  argmin:
    operands: x, scalar axis
    attributes: bool keepdims=false, bool flatten=false, dtype dtype=int64
  cummax:
    operands: x
    attributes: i32 axis=-1, dtype dtype=int64
    results: out, indices
  cummax_grad:
    forward: cummax
    operands: x, indices, out_grad
  cummin:
    operands: x
    attributes: i32 axis=-1, dtype dtype=int64
    results: out, indices
  cummin_grad:
    forward: cummin
    operands: x, indices, out_grad
  cumprod:
    operands: x
    attributes: i32 dim, bool exclusive=false @3.0.., bool reverse=false @3.0..
    inplace: true
  cumprod_grad:
    forward: cumprod
    operands: x, out, out_grad
  cumsum:
    operands: x, scalar axis=-1
    attributes: bool flatten=false, bool exclusive=false, bool reverse=false
    inplace: true
  cumsum_grad:
    forward: cumsum
    operands: x, out_grad, scalar axis=-1
  frobenius_norm:
    operands: x, ints axis=[0]
    attributes: bool keep_dim=false, bool reduce_all=false
  frobenius_norm_grad:
    forward: frobenius_norm
    operands: x, out, out_grad, ints axis=[0]
  kthvalue:
    operands: x
    attributes: i32 k=1 @..3.0, i64 k=1 @3.1.., i32 axis=-1, bool keepdim=false
    results: out, indices
  kthvalue_grad:
    forward: kthvalue
    operands: x, indices, out_grad
  l1_norm:
    operands: x
    releases: 3.0..
    inplace: true
  l1_norm_grad:
    forward: l1_norm
    operands: x, out_grad
    releases: 3.0..
  logcumsumexp:
    operands: x
    attributes: i32 axis=-1, bool flatten=false, bool exclusive=false, bool reverse=false
  logcumsumexp_grad:
    forward: logcumsumexp
    operands: x, out, out_grad
  logsumexp:
    operands: x
    attributes: i64[] axis=[] @..2.6, i32[] axis=[] @3.0.., bool keepdim=false,
      bool reduce_all=false
  logsumexp_grad:
    forward: logsumexp
    operands: x, out, out_grad
  max:
    operands: x, ints axis=[]
    attributes: bool keepdim=false
  max_grad:
    operands: x, out, out_grad, ints axis=[]
    attributes: bool keepdim=false, bool reduce_all=false
    results: x_grad
  max_with_index:
    operands: x
    attributes: number dim, bool keepdim=false, bool flatten=false
    results: values, indices
    releases: 3.2..
  max_with_index_grad:
    operands: x, values, indices, values_grad
    attributes: number dim, bool keepdim=false
    results: x_grad
    releases: 3.2..
  mean:
    operands: x, ints axis=[] @3.0..
    attributes: intarray axis=[] @..2.6, bool keepdim=false
  mean_all:
    operands: x
  mean_all_grad:
    forward: mean_all
    operands: x, out_grad
  mean_double_grad:
    forward: mean
    operands: grad_x_grad, ints axis=[] @3.0..
    results: grad_out_grad
  mean_grad:
    operands: x, out_grad, ints axis=[] @3.0..
    attributes: intarray axis=[] @..2.6, bool keepdim=false, bool reduce_all=false
    results: x_grad
  median:
    operands: x
    attributes: intarray axis=[], bool keepdim=true, str mode=avg
    results: out, medians
    releases: 3.2..
  median_grad:
    forward: median
    operands: x, out, medians, out_grad
    releases: 3.2..
  min:
    operands: x, ints axis=[]
    attributes: bool keepdim=false
  min_grad:
    operands: x, out, out_grad, ints axis=[]
    attributes: bool keepdim=false, bool reduce_all=false
    results: x_grad
  min_with_index:
    operands: x
    attributes: number dim, bool keepdim=false, bool flatten=false
    results: values, indices
    releases: 3.2..
  min_with_index_grad:
    operands: x, values, indices, values_grad
    attributes: number dim, bool keepdim=false
    results: x_grad
    releases: 3.2..
  mode:
    operands: x
    attributes: i32 axis=-1, bool keepdim=false
    results: out, indices
  mode_grad:
    forward: mode
    operands: x, indices, out_grad
  nanmedian:
    operands: x
    attributes: intarray axis=[], bool keepdim=true, str mode=avg @3.0..
    results: out, medians
  nanmedian_grad:
    forward: nanmedian
    operands: x, out @3.2.., medians, out_grad
  nansum:
    operands: x
    attributes: intarray axis=[], dtype dtype=Undefined, bool keepdim=false
    releases: 3.3..
  nansum_grad:
    operands: x, out_grad
    attributes: intarray axis=[], bool keepdim=false, bool reduce_all=false
    results: x_grad
    releases: 3.3..
  p_norm:
    operands: x
    attributes: f32 porder=2, i32 axis=-1, f32 epsilon=1e-12, bool keepdim=false,
      bool asvector=false
  p_norm_grad:
    forward: p_norm
    operands: x, out, out_grad
  prod:
    operands: x, ints dims=[0] @..2.6, ints axis=[0] @3.0..
    attributes: bool keep_dim=false @..2.6, bool keepdim=false @3.0.., bool reduce_all=false
  prod_grad:
    forward: prod
    operands: x, out, out_grad, ints dims=[0] @..2.6, ints axis=[0] @3.0..
  reduce_as:
    operands: x, target
    releases: 3.0..
  reduce_as_grad:
    operands: x, target, out_grad
    results: x_grad
    releases: 3.0..
  squared_l2_norm:
    operands: x
  squared_l2_norm_grad:
    forward: squared_l2_norm
    operands: x, out_grad
  std:
    operands: x
    attributes: i64[] axis=[], bool keepdim=false, bool unbiased=true, f64 correction=1
    releases: 3.3..
  std_grad:
    forward: std
    operands: x, out, out_grad
    releases: 3.3..
  sum:
    operands: x, ints axis=[]
    attributes: dtype dtype=Undefined, bool keepdim=false
  sum_double_grad:
    operands: grad_x_grad, ints axis=[]
    attributes: bool keepdim=false
    results: grad_out_grad
  sum_grad:
    operands: x, out_grad, ints axis=[]
    attributes: bool keepdim=false, bool reduce_all=false
    results: x_grad
  var:
    operands: x
    attributes: i64[] axis=[], bool keepdim=false, bool unbiased=true, f64 correction=1
    releases: 3.3..
  var_grad:
    forward: var
    operands: x, out_grad
    releases: 3.3..
  variance:
    operands: x
    attributes: i64[] axis=[], bool keepdim=false
    releases: 3.0..
