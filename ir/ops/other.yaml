ops:
  accuracy:
    operands: x, indices, label
    results: accuracy, correct, total
    shape: fixed as float32
  auc:
    operands: x, label, stat_pos, stat_neg, ins_tag_weight?
    attributes: str curve=ROC, i32 num_thresholds=8191, i32 slide_steps=1
    results: auc, stat_pos_out, stat_neg_out
    shape: dims -> [] as float64 stat_pos stat_neg
  check_numerics:
    operands: tensor
    attributes: str op_type="", str var_name="", i32 check_nan_inf_level=0,
      i32 stack_height_limit=-1, str output_dir=""
    results: stats, values
    shape: dims -> [3] [3] as int64 float32
    effects: external
  coalesce_tensor:
    operands: list input
    attributes: dtype dtype, bool copy_data=false, bool set_constant=false,
      bool persist_output=false, f32 constant=0, bool use_align=true, i32 align_size=-1,
      i32 size_of_dtype=-1, i64[] concated_shapes=[], i64[] concated_ranks=[]
    results: list output, fused_output
    inplace: 3.0..
  faster_tokenizer:
    operands: vocab, text, text_pair?
    attributes: bool do_lower_case=false, bool is_split_into_words=false, i32 max_seq_len=0,
      bool pad_to_max_seq_len=false
    results: input_ids, segment_ids
    releases: 3.0..
    shape: dims -> [?,?] [?,?] as int64 int64
  get_tensor_from_selected_rows:
    operands: x
    shape: rows
  graph_khop_sampler:
    operands: row, colptr, x, eids?
    attributes: i32[] sample_sizes=[], bool return_eids=false
    results: out_src, out_dst, sample_index, reindex_x, out_eids
    releases: 3.0..
    shape: dims -> [?,1] [?,1] _ [?]
    effects: random
  graph_sample_neighbors:
    operands: row, colptr, x, eids?, perm_buffer?
    attributes: i32 sample_size=-1, bool return_eids=false, bool flag_perm_buffer=false
    results: out, out_count, out_eids
    releases: 3.0..
    shape: dims -> [?] [?] as _ int32
    effects: random
  hash:
    operands: x
    attributes: i32 num_hash=1, i64 mod_by=100000, bool runtime_shape=true
    releases: 3.0..
    shape: dims x[...,?] -> [...,num_hash,1]
  merge_selected_rows:
    operands: x
    shape: rows
  npu_identity:
    operands: x
    attributes: i32 format=-1
    shape: same
  reindex_graph:
    operands: x, neighbors, count, hashtable_value?, hashtable_index?
    results: reindex_src, reindex_dst, out_nodes
    shape: dims -> [?] [?] [?]
  seed:
    attributes: i32 seed=0, bool deterministic, str rng_name, bool force_cpu
    shape: fixed 1 as int32
    effects: random
  send_u_recv:
    operands: x, src_index, dst_index, ints out_size=[0]
    attributes: str reduce_op=SUM (SUM|MEAN|MIN|MAX)
    results: out, dst_count
    shape: messages
  send_u_recv_grad:
    forward: send_u_recv
    operands: x, src_index, dst_index, out?, dst_count?, out_grad
    results: x_grad
    shape: gradient
  send_ue_recv:
    operands: x, y, src_index, dst_index, ints out_size=[0]
    attributes: str message_op=ADD (ADD|MUL), str reduce_op=SUM (SUM|MEAN|MIN|MAX)
    results: out, dst_count
    shape: messages
  send_ue_recv_grad:
    forward: send_ue_recv
    operands: x, y, src_index, dst_index, out?, dst_count?, out_grad
    results: x_grad, y_grad
    shape: gradient
  send_uv:
    operands: x, y, src_index, dst_index
    attributes: str message_op=ADD (ADD|MUL)
    shape: messages
  send_uv_grad:
    forward: send_uv
    operands: x, y, src_index, dst_index, out_grad
    results: x_grad, y_grad
    shape: gradient
  share_data:
    operands: x
    inplace: 3.0..
    shape: same
    effects: aliases out=x
  share_data_sr:
    operands: x
    releases: 3.0..
    shape: same
    effects: aliases out=x
  tdm_child:
    operands: x, tree_info
    attributes: i32 child_nums, dtype dtype=int32
    results: child, leaf_mask
    releases: 3.0..
    shape: dims x[...] -> [...,child_nums] [...,child_nums] as dtype dtype
  tdm_sampler:
    operands: x, travel, layer
    attributes: bool output_positive=true, i32[] neg_samples_num_list=[], i32[] layer_offset=[],
      i32 seed=0, i32 dtype=2
    results: out, labels, mask
    releases: 3.0..
    shape: dims -> [?,?] [?,?] [?,?] as dtype dtype dtype
    effects: random
  weighted_sample_neighbors:
    operands: row, colptr, edge_weight, input_nodes, eids?
    attributes: i32 sample_size, bool return_eids
    results: out_neighbors, out_count, out_eids
    shape: dims -> [?] [?] as _ int32
    effects: random
