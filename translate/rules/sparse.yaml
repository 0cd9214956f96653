rules:
  sparse_attention:
  sparse_attention_grad:
  sparse_batch_norm:
    op: batch_norm_sp_
    plain_slots: true
    attributes: data_format=data_layout
  sparse_batch_norm_grad:
    op: batch_norm_grad_sp
    forward: sparse_batch_norm
  sparse_coalesce:
    op: coalesce_sp
    plain_slots: true
  sparse_conv3d:
    op: conv3d_sp
    plain_slots: true
  sparse_conv3d_grad:
    op: conv3d_grad_sp
    forward: sparse_conv3d
  sparse_fused_attention:
    op: fused_attention_sp
    plain_slots: true
  sparse_fused_attention_grad:
    op: fused_attention_grad_sp
    forward: sparse_fused_attention
  sparse_indices:
    op: indices_sp
    plain_slots: true
  sparse_masked_matmul:
    op: masked_matmul_sp
    plain_slots: true
  sparse_masked_matmul_grad:
    op: masked_matmul_grad_sp
    forward: sparse_masked_matmul
  sparse_maxpool:
    op: maxpool_sp
    plain_slots: true
  sparse_maxpool_grad:
    op: maxpool_grad_sp
    forward: sparse_maxpool
  sparse_sparse_coo_tensor:
    op: sparse_coo_tensor_sp
    plain_slots: true
  sparse_sparse_coo_tensor_grad:
    op: sparse_coo_tensor_grad_sp
    forward: sparse_sparse_coo_tensor
  sparse_sync_batch_norm:
    op: sync_batch_norm_sp_
    plain_slots: true
    attributes: data_format=data_layout
  sparse_sync_batch_norm_grad:
    op: sync_batch_norm_grad_sp
    forward: sparse_sync_batch_norm
  sparse_to_dense_grad:
    op: to_dense_grad_sp
    plain_slots: true
  sparse_to_sparse_coo_grad:
    op: to_sparse_coo_grad_sp
    plain_slots: true
  sparse_values_grad:
    op: values_grad_sp
    plain_slots: true
