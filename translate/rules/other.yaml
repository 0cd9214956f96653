rules:
  accuracy:
    slots: x=Out
  auc:
    slots: x=Predict, auc=AUC
  check_numerics:
    plain_slots: true
  coalesce_tensor:
    attributes: size_of_dtype=user_defined_size_of_dtype
  faster_tokenizer:
  get_tensor_from_selected_rows:
  graph_khop_sampler:
    slots: colptr=Col_Ptr, out_src=Out_Src, out_dst=Out_Dst, sample_index=Sample_Index,
      reindex_x=Reindex_X, out_eids=Out_Eids
  graph_reindex:
    op: reindex_graph
    slots: hashtable_value=HashTable_Value, hashtable_index=HashTable_Index,
      reindex_src=Reindex_Src, reindex_dst=Reindex_Dst, out_nodes=Out_Nodes
  graph_sample_neighbors:
    slots: colptr=Col_Ptr, perm_buffer=Perm_Buffer, out_count=Out_Count, out_eids=Out_Eids
  graph_send_recv:
    op: send_u_recv
    slots: src_index=Src_index, dst_index=Dst_index, dst_count=Dst_count
    tensors: out_size=Out_size
    kinds: out_size=longs
  graph_send_recv_grad:
    op: send_u_recv_grad
    forward: graph_send_recv
  graph_send_ue_recv:
    op: send_ue_recv
    slots: src_index=Src_index, dst_index=Dst_index, dst_count=Dst_count
    tensors: out_size=Out_size
    kinds: out_size=longs
  graph_send_ue_recv_grad:
    op: send_ue_recv_grad
    forward: graph_send_ue_recv
  graph_send_uv:
    op: send_uv
    plain_slots: true
  graph_send_uv_grad:
    op: send_uv_grad
    forward: graph_send_uv
  hash:
    attributes: runtime_shape=ALL_KERNELS_MUST_COMPUTE_RUNTIME_SHAPE
  merge_selected_rows:
  npu_identity:
    plain_slots: true
  seed:
    defaults: rng_name=""
  share_buffer:
    op: share_data_
  share_data:
    - op: share_data
      export: only
    - op: share_data_
      export: true
      inplace: false
  tdm_child:
  tdm_sampler:
    attributes: layer_offset=layer_offset_lod
  weighted_sample_neighbors:
    plain_slots: true
