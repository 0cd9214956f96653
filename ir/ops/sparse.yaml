ops:
  abs_coo_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  abs_coo_sp:
    operands: x
    releases: 3.0..
  abs_csr_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  abs_csr_sp:
    operands: x
    releases: 3.0..
  acos_coo_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  acos_coo_sp:
    operands: x
    releases: 3.0..
  acos_csr_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  acos_csr_sp:
    operands: x
    releases: 3.0..
  acosh_coo_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  acosh_coo_sp:
    operands: x
    releases: 3.0..
  acosh_csr_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  acosh_csr_sp:
    operands: x
    releases: 3.0..
  add_coo_coo_grad_sp:
    operands: x, y, out_grad
    results: x_grad, y_grad
    releases: 3.0..
  add_coo_coo_sp:
    operands: x, y
    releases: 3.0..
  add_coo_dense_grad_sp:
    operands: x, y, out_grad
    results: x_grad, y_grad
    releases: 3.0..
  add_coo_dense_sp:
    operands: x, y
    releases: 3.0..
  add_csr_csr_grad_sp:
    operands: x, y, out_grad
    results: x_grad, y_grad
    releases: 3.0..
  add_csr_csr_sp:
    operands: x, y
    releases: 3.0..
  addmm_coo_coo_grad_sp:
    operands: input, x, y, out_grad
    attributes: f32 alpha=1, f32 beta=1
    results: input_grad, x_grad, y_grad
    releases: 3.0..
  addmm_coo_coo_sp:
    operands: input, x, y
    attributes: f32 beta=1, f32 alpha=1
    releases: 3.0..
  addmm_coo_dense_grad_sp:
    operands: input, x, y, out_grad
    attributes: f32 alpha=1, f32 beta=1
    results: input_grad, x_grad, y_grad
    releases: 3.0..
  addmm_coo_dense_sp:
    operands: input, x, y
    attributes: f32 beta=1, f32 alpha=1
    releases: 3.0..
  addmm_csr_csr_grad_sp:
    operands: input, x, y, out_grad
    attributes: f32 alpha=1, f32 beta=1
    results: input_grad, x_grad, y_grad
    releases: 3.0..
  addmm_csr_csr_sp:
    operands: input, x, y
    attributes: f32 beta=1, f32 alpha=1
    releases: 3.0..
  addmm_csr_dense_grad_sp:
    operands: input, x, y, out_grad
    attributes: f32 alpha=1, f32 beta=1
    results: input_grad, x_grad, y_grad
    releases: 3.0..
  addmm_csr_dense_sp:
    operands: input, x, y
    attributes: f32 beta=1, f32 alpha=1
    releases: 3.0..
  asin_coo_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  asin_coo_sp:
    operands: x
    releases: 3.0..
  asin_csr_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  asin_csr_sp:
    operands: x
    releases: 3.0..
  asinh_coo_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  asinh_coo_sp:
    operands: x
    releases: 3.0..
  asinh_csr_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  asinh_csr_sp:
    operands: x
    releases: 3.0..
  atan_coo_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  atan_coo_sp:
    operands: x
    releases: 3.0..
  atan_csr_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  atan_csr_sp:
    operands: x
    releases: 3.0..
  atanh_coo_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  atanh_coo_sp:
    operands: x
    releases: 3.0..
  atanh_csr_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  atanh_csr_sp:
    operands: x
    releases: 3.0..
  batch_norm_grad_sp:
    operands: x, scale, bias, mean_out?, variance_out?, saved_mean, saved_variance, reserve_space?,
      out_grad
    attributes: f32 momentum, f32 epsilon, str data_format, bool is_test, bool use_global_stats,
      bool trainable_statistics
    results: x_grad, scale_grad, bias_grad
    releases: 3.0..
  batch_norm_sp_:
    operands: x, mean, variance, scale, bias
    attributes: bool is_test, f32 momentum, f32 epsilon, str data_format, bool use_global_stats,
      bool trainable_statistics
    results: out, mean_out, variance_out, saved_mean, saved_variance, reserve_space
    releases: 3.0..
    effects: updates mean variance
  cast_coo_grad_sp:
    operands: x, out_grad
    attributes: dtype value_dtype
    results: x_grad
    releases: 3.0..
  cast_coo_sp:
    operands: x
    attributes: dtype index_dtype=Undefined, dtype value_dtype=Undefined
    releases: 3.0..
  cast_csr_grad_sp:
    operands: x, out_grad
    attributes: dtype value_dtype
    results: x_grad
    releases: 3.0..
  cast_csr_sp:
    operands: x
    attributes: dtype index_dtype=Undefined, dtype value_dtype=Undefined
    releases: 3.0..
  coalesce_sp:
    operands: x
    releases: 3.0..
  conv3d_grad_sp:
    operands: x, kernel, out, rulebook, counter, out_grad
    attributes: i32[] paddings, i32[] dilations, i32[] strides, i32 groups, bool subm, str key
    results: x_grad, kernel_grad
    releases: 3.0..
  conv3d_implicit_gemm_sp:
    operands: x, kernel
    attributes: i32[] paddings, i32[] dilations, i32[] strides, i32 groups, bool subm, str key=""
    releases: 3.0..
  conv3d_sp:
    operands: x, kernel
    attributes: i32[] paddings, i32[] dilations, i32[] strides, i32 groups, bool subm, str key=""
    results: out, rulebook, counter
    releases: 3.0..
  coo_to_csr_sp:
    operands: x
    releases: 3.0..
  coo_to_dense_sp:
    operands: x
    releases: 3.0..
  csr_to_coo_sp:
    operands: x
    attributes: i64 sparse_dim
    releases: 3.0..
  csr_to_dense_sp:
    operands: x
    releases: 3.0..
  dense_to_coo_sp:
    operands: x
    attributes: i64 sparse_dim
    releases: 3.0..
  dense_to_csr_sp:
    operands: x
    releases: 3.0..
  divide_coo_coo_grad_sp:
    operands: x, y, out, out_grad
    results: x_grad, y_grad
    releases: 3.0..
  divide_coo_coo_sp:
    operands: x, y
    releases: 3.0..
  divide_csr_csr_grad_sp:
    operands: x, y, out, out_grad
    results: x_grad, y_grad
    releases: 3.0..
  divide_csr_csr_sp:
    operands: x, y
    releases: 3.0..
  divide_scalar_coo_sp:
    operands: x
    attributes: f32 scalar
    releases: 3.0..
  divide_scalar_csr_sp:
    operands: x
    attributes: f32 scalar
    releases: 3.0..
  divide_scalar_grad_sp:
    operands: out_grad
    attributes: f32 scalar
    results: x_grad
    releases: 3.0..
  expm1_coo_grad_sp:
    operands: out, out_grad
    results: x_grad
    releases: 3.0..
  expm1_coo_sp:
    operands: x
    releases: 3.0..
  expm1_csr_grad_sp:
    operands: out, out_grad
    results: x_grad
    releases: 3.0..
  expm1_csr_sp:
    operands: x
    releases: 3.0..
  full_like_coo_sp:
    operands: x
    attributes: number value, dtype dtype=Undefined
    releases: 3.0..
  full_like_csr_sp:
    operands: x
    attributes: number value, dtype dtype=Undefined
    releases: 3.0..
  fused_attention_grad_sp:
    operands: query, key, value, softmax, out_grad
    results: query_grad, key_grad, value_grad
    releases: 3.0..
  fused_attention_sp:
    operands: query, key, value, sparse_mask, key_padding_mask?, attn_mask?
    results: out, softmax
    releases: 3.0..
  indices_sp:
    operands: x
    releases: 3.0..
  isnan_coo_sp:
    operands: x
    releases: 3.0..
  isnan_csr_sp:
    operands: x
    releases: 3.0..
  leaky_relu_coo_grad_sp:
    operands: x, out_grad
    attributes: f32 alpha
    results: x_grad
    releases: 3.0..
  leaky_relu_coo_sp:
    operands: x
    attributes: f32 alpha
    releases: 3.0..
  leaky_relu_csr_grad_sp:
    operands: x, out_grad
    attributes: f32 alpha
    results: x_grad
    releases: 3.0..
  leaky_relu_csr_sp:
    operands: x
    attributes: f32 alpha
    releases: 3.0..
  log1p_coo_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  log1p_coo_sp:
    operands: x
    releases: 3.0..
  log1p_csr_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  log1p_csr_sp:
    operands: x
    releases: 3.0..
  mask_as_coo_grad_sp:
    operands: x, mask, out_grad
    results: x_grad
    releases: 3.0..
  mask_as_coo_sp:
    operands: x, mask
    releases: 3.0..
  mask_as_csr_grad_sp:
    operands: x, mask, out_grad
    results: x_grad
    releases: 3.0..
  mask_as_csr_sp:
    operands: x, mask
    releases: 3.0..
  masked_matmul_grad_sp:
    operands: x, y, out_grad
    results: x_grad, y_grad
    releases: 3.0..
  masked_matmul_sp:
    operands: x, y, mask
    releases: 3.0..
  matmul_coo_coo_grad_sp:
    operands: x, y, out_grad
    results: x_grad, y_grad
    releases: 3.0..
  matmul_coo_coo_sp:
    operands: x, y
    releases: 3.0..
  matmul_coo_dense_grad_sp:
    operands: x, y, out_grad
    results: x_grad, y_grad
    releases: 3.0..
  matmul_coo_dense_sp:
    operands: x, y
    releases: 3.0..
  matmul_csr_csr_grad_sp:
    operands: x, y, out_grad
    results: x_grad, y_grad
    releases: 3.0..
  matmul_csr_csr_sp:
    operands: x, y
    releases: 3.0..
  matmul_csr_dense_grad_sp:
    operands: x, y, out_grad
    results: x_grad, y_grad
    releases: 3.0..
  matmul_csr_dense_sp:
    operands: x, y
    releases: 3.0..
  maxpool_grad_sp:
    operands: x, rulebook, counter, out, out_grad
    attributes: i32[] kernel_sizes
    results: x_grad
    releases: 3.0..
  maxpool_sp:
    operands: x
    attributes: i32[] kernel_sizes, i32[] paddings, i32[] dilations, i32[] strides
    results: out, rulebook, counter
    releases: 3.0..
  multiply_coo_coo_grad_sp:
    operands: x, y, out_grad
    results: x_grad, y_grad
    releases: 3.0..
  multiply_coo_coo_sp:
    operands: x, y
    releases: 3.0..
  multiply_csr_csr_grad_sp:
    operands: x, y, out_grad
    results: x_grad, y_grad
    releases: 3.0..
  multiply_csr_csr_sp:
    operands: x, y
    releases: 3.0..
  mv_coo_grad_sp:
    operands: x, vec, out_grad
    results: x_grad, vec_grad
    releases: 3.0..
  mv_coo_sp:
    operands: x, vec
    releases: 3.0..
  mv_csr_grad_sp:
    operands: x, vec, out_grad
    results: x_grad, vec_grad
    releases: 3.0..
  mv_csr_sp:
    operands: x, vec
    releases: 3.0..
  pow_coo_grad_sp:
    operands: x, out_grad
    attributes: f32 factor
    results: x_grad
    releases: 3.0..
  pow_coo_sp:
    operands: x
    attributes: f32 factor
    releases: 3.0..
  pow_csr_grad_sp:
    operands: x, out_grad
    attributes: f32 factor
    results: x_grad
    releases: 3.0..
  pow_csr_sp:
    operands: x
    attributes: f32 factor
    releases: 3.0..
  relu6_coo_grad_sp:
    operands: out, out_grad
    results: x_grad
    releases: 3.0..
  relu6_coo_sp:
    operands: x
    releases: 3.0..
  relu6_csr_grad_sp:
    operands: out, out_grad
    results: x_grad
    releases: 3.0..
  relu6_csr_sp:
    operands: x
    releases: 3.0..
  relu_coo_grad_sp:
    operands: out, out_grad
    results: x_grad
    releases: 3.0..
  relu_coo_sp:
    operands: x
    releases: 3.0..
  relu_csr_grad_sp:
    operands: out, out_grad
    results: x_grad
    releases: 3.0..
  relu_csr_sp:
    operands: x
    releases: 3.0..
  reshape_coo_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  reshape_coo_sp:
    operands: x, ints shape
    releases: 3.0..
  reshape_csr_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  reshape_csr_sp:
    operands: x, ints shape
    releases: 3.0..
  scale_coo_sp:
    operands: x
    attributes: f32 scale, f32 bias, bool bias_after_scale
    releases: 3.0..
  scale_csr_sp:
    operands: x
    attributes: f32 scale, f32 bias, bool bias_after_scale
    releases: 3.0..
  scale_grad_sp:
    operands: out_grad, scalar scale
    results: x_grad
    releases: 3.0..
  sin_coo_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  sin_coo_sp:
    operands: x
    releases: 3.0..
  sin_csr_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  sin_csr_sp:
    operands: x
    releases: 3.0..
  sinh_coo_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  sinh_coo_sp:
    operands: x
    releases: 3.0..
  sinh_csr_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  sinh_csr_sp:
    operands: x
    releases: 3.0..
  slice_coo_grad_sp:
    operands: x, out_grad, ints starts, ints ends
    attributes: intarray axes
    results: x_grad
    releases: 3.0..
  slice_coo_sp:
    operands: x, ints starts, ints ends
    attributes: intarray axes
    releases: 3.0..
  slice_csr_grad_sp:
    operands: x, out_grad, ints starts, ints ends
    attributes: intarray axes
    results: x_grad
    releases: 3.0..
  slice_csr_sp:
    operands: x, ints starts, ints ends
    attributes: intarray axes
    releases: 3.0..
  softmax_coo_grad_sp:
    operands: out, out_grad
    attributes: i32 axis
    results: x_grad
    releases: 3.0..
  softmax_coo_sp:
    operands: x
    attributes: i32 axis=-1
    releases: 3.0..
  softmax_csr_grad_sp:
    operands: out, out_grad
    attributes: i32 axis
    results: x_grad
    releases: 3.0..
  softmax_csr_sp:
    operands: x
    attributes: i32 axis=-1
    releases: 3.0..
  sparse_attention:
    operands: q, k, v, offset, columns, key_padding_mask?, attn_mask?
    results: out, sparse_dot_sdd, softmax
    releases: 3.0..
  sparse_attention_grad:
    operands: q, k, v, offset, columns, sparse_dot_sdd, softmax, out_grad
    results: q_grad, k_grad, v_grad
    releases: 3.0..
  sparse_coo_tensor_grad_sp:
    operands: indices, out_grad
    results: values_grad
    releases: 3.0..
  sparse_coo_tensor_sp:
    operands: values, indices
    attributes: i64[] shape=[]
    releases: 3.0..
  sqrt_coo_grad_sp:
    operands: out, out_grad
    results: x_grad
    releases: 3.0..
  sqrt_coo_sp:
    operands: x
    releases: 3.0..
  sqrt_csr_grad_sp:
    operands: out, out_grad
    results: x_grad
    releases: 3.0..
  sqrt_csr_sp:
    operands: x
    releases: 3.0..
  square_coo_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  square_coo_sp:
    operands: x
    releases: 3.0..
  square_csr_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  square_csr_sp:
    operands: x
    releases: 3.0..
  subtract_coo_coo_grad_sp:
    operands: x, y, out_grad
    results: x_grad, y_grad
    releases: 3.0..
  subtract_coo_coo_sp:
    operands: x, y
    releases: 3.0..
  subtract_csr_csr_grad_sp:
    operands: x, y, out_grad
    results: x_grad, y_grad
    releases: 3.0..
  subtract_csr_csr_sp:
    operands: x, y
    releases: 3.0..
  sum_coo_grad_sp:
    operands: x, out_grad, ints axis=[]
    attributes: bool keepdim=false
    results: x_grad
    releases: 3.0..
  sum_coo_sp:
    operands: x, ints axis=[]
    attributes: dtype dtype=Undefined, bool keepdim=false
    releases: 3.0..
  sum_csr_grad_sp:
    operands: x, out_grad, ints axis=[]
    attributes: bool keepdim=false
    results: x_grad
    releases: 3.0..
  sum_csr_sp:
    operands: x, ints axis=[]
    attributes: dtype dtype=Undefined, bool keepdim=false
    releases: 3.0..
  sync_batch_norm_grad_sp:
    operands: x, scale, bias, saved_mean, saved_variance, reserve_space?, out_grad
    attributes: f32 momentum, f32 epsilon, str data_format, bool is_test, bool use_global_stats,
      bool trainable_statistics
    results: x_grad, scale_grad, bias_grad
    releases: 3.0..
  sync_batch_norm_sp_:
    operands: x, mean, variance, scale, bias
    attributes: bool is_test, f32 momentum, f32 epsilon, str data_format, bool use_global_stats,
      bool trainable_statistics
    results: out, mean_out, variance_out, saved_mean, saved_variance, reserve_space
    releases: 3.0..
    effects: updates mean variance
  tan_coo_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  tan_coo_sp:
    operands: x
    releases: 3.0..
  tan_csr_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  tan_csr_sp:
    operands: x
    releases: 3.0..
  tanh_coo_grad_sp:
    operands: out, out_grad
    results: x_grad
    releases: 3.0..
  tanh_coo_sp:
    operands: x
    releases: 3.0..
  tanh_csr_grad_sp:
    operands: out, out_grad
    results: x_grad
    releases: 3.0..
  tanh_csr_sp:
    operands: x
    releases: 3.0..
  to_dense_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
  to_sparse_coo_grad_sp:
    operands: out_grad
    results: x_grad
    releases: 3.0..
  transpose_coo_grad_sp:
    operands: out_grad
    attributes: i32[] perm
    results: x_grad
    releases: 3.0..
  transpose_coo_sp:
    operands: x
    attributes: i32[] perm
    releases: 3.0..
  transpose_csr_grad_sp:
    operands: out_grad
    attributes: i32[] perm
    results: x_grad
    releases: 3.0..
  transpose_csr_sp:
    operands: x
    attributes: i32[] perm
    releases: 3.0..
  values_coo_sp:
    operands: x
    releases: 3.0..
  values_csr_sp:
    operands: x
    releases: 3.0..
  values_grad_sp:
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
