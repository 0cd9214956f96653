rules:
  addmm:
    attributes: beta=Beta, alpha=Alpha
  addmm_grad:
    forward: addmm
  bmm:
  bmm_grad:
  cholesky:
  cholesky_grad:
  cholesky_solve:
  cholesky_solve_grad:
  cross:
    attributes: axis=dim
  cross_grad:
    forward: cross
  determinant:
    op: det
    slots: x=Input
  determinant_grad:
    op: det_grad
    forward: determinant
  dot:
  dot_grad:
  eig:
    slots: out_w=Eigenvalues, out_v=Eigenvectors
  eig_grad:
    forward: eig
  eigh:
    slots: out_w=Eigenvalues, out_v=Eigenvectors
  eigh_grad:
    forward: eigh
  eigvals:
  eigvalsh:
    attributes: uplo=UPLO
  eigvalsh_grad:
    forward: eigvalsh
  einsum:
    slots: x=Operands, xshape=XShape
  einsum_grad:
    forward: einsum
    slots: x_shape=x_shape
  fft_c2c:
  fft_c2c_grad:
  fft_c2r:
  fft_c2r_grad:
  fft_r2c:
  fft_r2c_grad:
  frame:
  frame_grad:
  inverse:
    slots: x=Input, out=Output
  inverse_grad:
    forward: inverse
  kron:
  kron_grad:
  lstsq:
  lu:
    attributes: pivot=pivots
  lu_grad:
    forward: lu
  lu_unpack:
    slots: y=Pivots
  lu_unpack_grad:
    forward: lu_unpack
  matmul:
    - op: legacy_matmul
      attributes: transpose_x=transpose_X, transpose_y=transpose_Y
      export: only
    - attributes: transpose_x=transpose_X, transpose_y=transpose_Y
      inplace: false
      handler: matmul
  matmul_grad:
    op: legacy_matmul_grad
    attributes: transpose_x=transpose_X, transpose_y=transpose_Y
  matmul_v2:
    op: matmul
    attributes: transpose_x=trans_x, transpose_y=trans_y
    export: true
  matmul_v2_grad:
    op: matmul_grad
    forward: matmul_v2
    export: true
  matmul_v2_grad_grad:
    op: matmul_double_grad
    forward: matmul_v2
    plain_slots: true
    slots: x=X, y=Y
  matmul_v2_triple_grad:
    op: matmul_triple_grad
    plain_slots: true
    slots: x=X, y=Y
    attributes: transpose_x=trans_x, transpose_y=trans_y
  matrix_power:
  matrix_power_grad:
  matrix_rank:
    - op: matrix_rank_tol
      when: input TolTensor
      slots: atol_tensor=TolTensor
    - op: matrix_rank
      blanks: TolTensor
  mul:
    op: matmul
    constants: transpose_x=false, transpose_y=false
    handler: mul
  mul_grad:
    op: matmul_grad
    constants: transpose_x=false, transpose_y=false
    handler: mul_grad
  multi_dot:
  multi_dot_grad:
  mv:
  mv_grad:
  overlap_add:
  overlap_add_grad:
  qr:
  qr_grad:
  slogdeterminant:
    op: slogdet
    slots: x=Input
  slogdeterminant_grad:
    op: slogdet_grad
    forward: slogdeterminant
  solve:
  solve_grad:
  stft:
  stft_grad:
  svd:
    slots: vh=VH
  svd_grad:
    forward: svd
  trace:
    slots: x=Input
  trace_grad:
    forward: trace
  triangular_solve:
  triangular_solve_grad:
