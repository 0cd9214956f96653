rules:
  arg_max:
    op: argmax
    kinds: axis=long
  arg_min:
    op: argmin
    kinds: axis=long
  cummax:
    plain_slots: true
  cummax_grad:
    forward: cummax
  cummin:
    plain_slots: true
  cummin_grad:
    forward: cummin
  cumprod:
    needs: exclusive=false, reverse=false
    omits: exclusive, reverse
  cumprod_grad:
  cumsum:
    kinds: axis=int
  cumsum_grad:
    forward: cumsum
  frobenius_norm:
    attributes: axis=dim
  frobenius_norm_grad:
    forward: frobenius_norm
  kthvalue:
    kinds: k=int
  kthvalue_grad:
    forward: kthvalue
  l1_norm:
  l1_norm_grad:
  logcumsumexp:
  logcumsumexp_grad:
  logsumexp:
  logsumexp_grad:
  mean:
    op: mean_all
  mean_grad:
    op: mean_all_grad
  mode:
  mode_grad:
  nanmedian:
    slots: medians=MedianIndex
    needs: mode=avg
    omits: mode
  nanmedian_grad:
    forward: nanmedian
  p_norm:
  p_norm_grad:
  reduce_all:
    - op: all
      when: attribute reduce_all
      attributes: axis=dim, keepdim=keep_dim
      constants: axis=[]
    - op: all
      attributes: axis=dim, keepdim=keep_dim
      export: true
      adds: reduce_all=empty(axis), in_dtype=-1, out_dtype=-1
      blanks: AxisTensor, AxisTensorList
  reduce_amax:
    op: amax
    attributes: axis=dim, keepdim=keep_dim
    adds: reduce_all=empty(axis), in_dtype=-1, out_dtype=-1
    blanks: AxisTensor, AxisTensorList
  reduce_amax_grad:
    op: amax_grad
    forward: reduce_amax
  reduce_amin:
    op: amin
    attributes: axis=dim, keepdim=keep_dim
    adds: reduce_all=empty(axis), in_dtype=-1, out_dtype=-1
    blanks: AxisTensor, AxisTensorList
  reduce_amin_grad:
    op: amin_grad
    forward: reduce_amin
  reduce_any:
    - op: any
      when: attribute reduce_all
      attributes: axis=dim, keepdim=keep_dim
      constants: axis=[]
    - op: any
      attributes: axis=dim, keepdim=keep_dim
      export: true
      adds: reduce_all=empty(axis), in_dtype=-1, out_dtype=-1
      blanks: AxisTensor, AxisTensorList
  reduce_max:
    op: max
    attributes: axis=dim, keepdim=keep_dim
    adds: reduce_all=empty(axis), in_dtype=-1, out_dtype=-1
  reduce_max_grad:
    op: max_grad
    forward: reduce_max
  reduce_mean:
    op: mean
    attributes: axis=dim, keepdim=keep_dim
    adds: reduce_all=empty(axis), in_dtype=-1, out_dtype=-1
  reduce_mean_grad:
    op: mean_grad
    forward: reduce_mean
  reduce_min:
    op: min
    attributes: axis=dim, keepdim=keep_dim
    adds: reduce_all=empty(axis), in_dtype=-1, out_dtype=-1
  reduce_min_grad:
    op: min_grad
    forward: reduce_min
  reduce_prod:
    op: prod
    attributes: dims=dim, axis=dim, keepdim=keep_dim
    adds: in_dtype=-1, out_dtype=-1
  reduce_prod_grad:
    op: prod_grad
    forward: reduce_prod
  reduce_sum:
    op: sum
    attributes: axis=dim, dtype=out_dtype, keepdim=keep_dim
    adds: reduce_all=empty(axis), in_dtype=-1
  reduce_sum_grad:
    op: sum_grad
    forward: reduce_sum
  squared_l2_norm:
  squared_l2_norm_grad:
  sum:
    - op: add_n_array
      when: array X, attribute of_arrays  # Set by the correction array-sum.
      releases: 3.0..
      slots: inputs=X
    - op: add_n
      releases: 2.6
      when: defined Out
      slots: inputs=X
    - op: add_n_with_kernel
      releases: 2.6
      slots: inputs=X
    - op: add_n
      slots: inputs=X
      export: true
      adds: use_mkldnn=false, mkldnn_data_type=float32
