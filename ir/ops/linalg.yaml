ops:
  addmm:
    operands: input, x, y
    attributes: f32 beta=1, f32 alpha=1
    inplace: true
    shape: matmul x
  addmm_grad:
    forward: addmm
    operands: input, x, y, out_grad
    shape: gradient
  baddbmm:
    operands: input, x, y
    attributes: f32 beta=1, f32 alpha=1
    releases: 3.0..
    inplace: true
    shape: matmul x
  baddbmm_grad:
    forward: baddbmm
    operands: input, x, y, out_grad
    releases: 3.0..
    shape: gradient
  batched_gemm:
    operands: lhs, rhs
    attributes: i64[] batch_sizes, bool trans_lhs, bool trans_rhs
    results: output
    releases: 3.3..
  bmm:
    operands: x, y
    shape: matmul
  bmm_double_grad:
    operands: x, y, grad_out, grad_x_grad?, grad_y_grad?
    results: x_grad, y_grad, grad_out_grad
    releases: 3.0..
    shape: gradient
  bmm_grad:
    forward: bmm
    operands: x, y, out_grad
    shape: gradient
  cholesky:
    operands: x
    attributes: bool upper=false
    shape: same
  cholesky_grad:
    forward: cholesky
    operands: out, out_grad
    shape: same out_grad
  cholesky_solve:
    operands: x, y
    attributes: bool upper=false
    shape: dims x[...,m,k] y[...,m,m] -> [...,m,k]
  cholesky_solve_grad:
    forward: cholesky_solve
    operands: x, y, out, out_grad
    shape: gradient
  cross:
    operands: x, y
    attributes: i32 axis=9
    shape: same
    lacks: complex64 complex128 @..2.6
  cross_grad:
    forward: cross
    operands: x, y, out_grad
    shape: gradient
  det:
    operands: x
    shape: dims x[...,n,n] -> [...]
    lacks: complex64 complex128 @..2.6
  det_grad:
    forward: det
    operands: x, out, out_grad
    shape: gradient
  dot:
    operands: x, y
    shape: dims x[...,n] y[...,n] -> [...]
  dot_grad:
    forward: dot
    operands: x, y, out_grad
    shape: gradient
  eig:
    operands: x
    results: out_w, out_v
    shape: dims x[...,n,n] -> [...,n] [...,n,n] as complex complex
  eig_grad:
    forward: eig
    operands: out_w, out_v, out_w_grad @..3.2, out_v_grad @..3.2, out_w_grad? @3.3..,
      out_v_grad? @3.3..
  eigh:
    operands: x
    attributes: str UPLO=L (L|U)
    results: out_w, out_v
    shape: dims x[...,n,n] -> [...,n] [...,n,n] as real
  eigh_grad:
    operands: out_w, out_v, out_w_grad, out_v_grad
    results: x_grad
  eigvals:
    operands: x
    shape: dims x[...,n,n] -> [...,n] as complex
  eigvalsh:
    operands: x
    attributes: str uplo=L (L|U), bool is_test=false
    results: eigenvalues, eigenvectors
    shape: dims x[...,n,n] -> [...,n] _ as real x
  eigvalsh_grad:
    forward: eigvalsh
    operands: eigenvectors, eigenvalues_grad
  einsum:
    operands: list x
    attributes: str equation
    results: out, list inner_cache, list xshape
    shape: einsum
    quirks: reads-ellipsis @..2.6, refuses-empty @..2.6
  einsum_grad:
    forward: einsum
    operands: list x_shape, list inner_cache, out_grad
  fft_c2c:
    operands: x
    attributes: i64[] axes, str normalization (backward|forward|ortho), bool forward
    shape: fft
  fft_c2c_grad:
    forward: fft_c2c
    operands: out_grad
  fft_c2r:
    operands: x
    attributes: i64[] axes, str normalization (backward|forward|ortho), bool forward,
      i64 last_dim_size=0
    shape: fft as real
  fft_c2r_grad:
    forward: fft_c2r
    operands: out_grad
  fft_r2c:
    operands: x
    attributes: i64[] axes, str normalization (backward|forward|ortho), bool forward, bool onesided
    shape: fft as complex
  fft_r2c_grad:
    forward: fft_r2c
    operands: x, out_grad
    shape: gradient
  frame:
    operands: x
    attributes: i32 frame_length, i32 hop_length, i32 axis=-1
    shape: frame
  frame_grad:
    forward: frame
    operands: x, out_grad
    shape: gradient
  inverse:
    operands: x
    shape: same
    lacks: complex64 complex128 @..2.6
  inverse_grad:
    forward: inverse
    operands: out, out_grad
    shape: same out_grad
  kron:
    operands: x, y
    shape: kron
  kron_grad:
    forward: kron
    operands: x, y, out_grad
    shape: gradient
  legacy_matmul:
    operands: x, y
    attributes: bool transpose_x=false, bool transpose_y=false, f32 alpha=1
    releases: 3.0..
    shape: matmul
  legacy_matmul_grad:
    forward: legacy_matmul
    operands: x, y, out_grad
    releases: 3.0..
    shape: gradient
  lstsq:
    operands: x, y, scalar rcond=0.0
    attributes: str driver=gels
    results: solution, residuals, rank, singular_values
    shape: dims x[...,m,n] y[...,m,k] -> [...,n,k] as _ _ int32
  lu:
    operands: x
    attributes: bool pivot=true
    results: out, pivots, infos
    inplace: true
    shape: lu as _ int32 int32
    quirks: status-of-rank-one @..2.6
    lacks: complex64 complex128 @..3.0
  lu_grad:
    forward: lu
    operands: x, out, pivots, out_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  lu_solve:
    operands: b, lu, pivots
    attributes: str trans
    releases: 3.0..
    shape: dims b[...,m,k] lu[...,m,m] -> [...,m,k]
    lacks: complex64 complex128 @..3.0
  lu_solve_grad:
    forward: lu_solve
    operands: b, lu, pivots, out, out_grad
    results: b_grad, lu_grad
    releases: 3.0..
    shape: gradient
  lu_unpack:
    operands: x, y
    attributes: bool unpack_ludata=true, bool unpack_pivots=true
    results: pmat, l, u
    shape: lu_unpack
    lacks: complex64 complex128 @..3.0
  lu_unpack_grad:
    forward: lu_unpack
    operands: x, y, l, u, pmat, l_grad, u_grad
    results: x_grad
    shape: gradient
  matmul:
    operands: x, y
    attributes: bool transpose_x=false, bool transpose_y=false
    shape: matmul
    quirks: refuses-empty @..2.6, onednn @3.0.., onednn-fuses-doubles @2.6..
  matmul_double_grad:
    forward: matmul
    operands: x, y, grad_out, grad_x_grad?, grad_y_grad?
    results: x_grad, y_grad, grad_out_grad
    shape: gradient
  matmul_grad:
    forward: matmul
    operands: x, y, out_grad
    shape: gradient
  matmul_triple_grad:
    forward: matmul
    operands: x, y, grad_out, grad_grad_x, grad_grad_y, grad_x_grad, grad_y_grad, grad_grad_out_grad
    results: x_grad, y_grad, grad_out_grad, grad_grad_x_grad, grad_grad_y_grad
    releases: 3.0..
    shape: gradient
  matmul_with_flatten:
    operands: x, y
    attributes: i32 x_num_col_dims=1, i32 y_num_col_dims=1
    releases: 3.0..
    shape: flat_matmul
  matmul_with_flatten_grad:
    forward: matmul_with_flatten
    operands: x, y, out_grad
    releases: 3.0..
    shape: gradient
  matrix_power:
    operands: x
    attributes: i32 n
    shape: same
    lacks: complex64 complex128 @..3.0
  matrix_power_grad:
    forward: matrix_power
    operands: x, out, out_grad
    shape: gradient
  matrix_rank:
    operands: x
    attributes: f32 tol=0, bool use_default_tol=true, bool hermitian=false
    shape: matrix_rank
    quirks: int32-result @..3.0
    lacks: complex64 complex128 @..3.0
  matrix_rank_atol_rtol:
    operands: x, atol, rtol?
    attributes: bool hermitian=false
    releases: 3.0..
    shape: matrix_rank
    quirks: int32-result @..3.0
    lacks: complex64 complex128 @..3.0
  matrix_rank_tol:
    operands: x, atol_tensor
    attributes: bool use_default_tol=true, bool hermitian=false
    shape: matrix_rank
    quirks: int32-result @..3.0
    lacks: complex64 complex128 @..3.0
  multi_dot:
    operands: list x
    shape: multi_dot
  multi_dot_grad:
    forward: multi_dot
    operands: list x, out_grad
    shape: gradient
  mv:
    operands: x, vec
    shape: matmul
  mv_grad:
    forward: mv
    operands: x, vec, out_grad
    shape: gradient
  overlap_add:
    operands: x
    attributes: i32 hop_length, i32 axis=-1
    shape: overlap_add
  overlap_add_grad:
    forward: overlap_add
    operands: x, out_grad
    shape: gradient
  qr:
    operands: x
    attributes: str mode=reduced (reduced|complete|r)
    results: q, r
    shape: qr
    lacks: complex64 complex128 @..2.6
  qr_grad:
    forward: qr
    operands: x, q, r, q_grad, r_grad
    shape: gradient
  slogdet:
    operands: x
    shape: dims x[...,n,n] -> [2,...]
    lacks: complex64 complex128 @..2.6
  slogdet_grad:
    forward: slogdet
    operands: x, out, out_grad
    shape: gradient
  slogdet_v2:
    operands: x
    results: sign, logdet
    releases: 3.3..
    shape: dims x[...,n,n] -> [...] [...] as _ real
  slogdet_v2_grad:
    forward: slogdet_v2
    operands: x, sign, logdet, sign_grad, logdet_grad
    releases: 3.3..
    shape: gradient
  solve:
    operands: x, y
    shape: solve
  solve_grad:
    forward: solve
    operands: x, y, out, out_grad
    shape: gradient
  stft:
    operands: x, window
    attributes: i32 n_fft, i32 hop_length, bool normalized, bool onesided
    releases: 3.0..
    shape: stft as complex
  stft_grad:
    forward: stft
    operands: x, window, out_grad
    results: x_grad
    releases: 3.0..
    shape: gradient
  svd:
    operands: x
    attributes: bool full_matrices=false
    results: u, s, vh
    shape: svd as _ real
    lacks: complex64 complex128 @..3.0
  svd_grad:
    forward: svd
    operands: x, u, vh, s, u_grad?, vh_grad?, s_grad?
    shape: gradient
  svdvals:
    operands: x
    results: s
    releases: 3.0..
    shape: dims x[...,m,n] -> [...,min(m,n)] as real
  svdvals_grad:
    forward: svdvals
    operands: x, s_grad
    releases: 3.0..
    shape: gradient
  trace:
    operands: x
    attributes: i32 offset=0, i32 axis1=0, i32 axis2=1
    shape: trace
    quirks: unordered-axes @..3.0
  trace_grad:
    forward: trace
    operands: x, out_grad
    shape: gradient
  triangular_solve:
    operands: x, y
    attributes: bool upper=true, bool transpose=false, bool unitriangular=false
    shape: dims x[...,m,m] y[...,m,k] -> [...,m,k]
    lacks: complex64 complex128 @..2.6
  triangular_solve_grad:
    forward: triangular_solve
    operands: x, y, out, out_grad
    shape: gradient
