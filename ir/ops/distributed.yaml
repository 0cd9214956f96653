ops:
  all_gather:
    operands: x
    attributes: i32 ring_id=0, i32 nranks=0
    releases: 3.0..
    shape: gathered
    lacks: complex64 complex128 @..2.6
    effects: external
  all_reduce:
    operands: x
    attributes: i32 ring_id=0, i32 reduce_type=0
    releases: 3.0..
    inplace: true
    shape: same
    effects: external
  all_to_all:
    operands: x
    attributes: i32 ring_id=0
    releases: 3.0..
    shape: same
    effects: external
  assign_pos:
    operands: x, cum_count, eff_num_len
    releases: 3.0..
    shape: fixed ? as cum_count
  barrier:
    operands: x
    attributes: i32 ring_id=0
    releases: 3.0..
    effects: external
  broadcast:
    operands: x
    attributes: i32 ring_id=0, i32 root=0
    releases: 3.0..
    inplace: true
    shape: same
    effects: external
  c_allgather:
    operands: x
    attributes: i32 ring_id=0, i32 nranks, bool use_calc_stream=false
    releases: ..2.6
    shape: gathered
    effects: external
  c_allreduce_max:
    operands: x
    attributes: i32 ring_id=0, bool use_calc_stream=false, bool use_model_parallel=false
    releases: ..2.6
    inplace: true
    shape: same
    effects: external
  c_allreduce_sum:
    operands: x
    attributes: i32 ring_id=0, bool use_calc_stream=false, bool use_model_parallel=false
    inplace: true
    shape: same
    effects: external
  c_broadcast:
    operands: x
    attributes: i32 ring_id=0, i32 root=0, bool use_calc_stream=false
    releases: ..2.6
    inplace: true
    shape: same
    effects: external
  c_concat:
    operands: x
    attributes: i32 rank=0, i32 nranks=1, i32 ring_id=0, bool use_calc_stream=true,
      bool use_model_parallel=true
    shape: dims x[...,n] -> [...,n*nranks]
    effects: external
  c_concat_grad:
    operands: out_grad
    attributes: i32 rank=0, i32 nranks=1, i32 ring_id=0, bool use_model_parallel=true
    results: x_grad
    releases: 3.0..
  c_embedding:
    operands: weight, x
    attributes: i64 start_index=0, i64 vocab_size=-1
    shape: dims weight[rows,width] x[...] -> [...,width]
    lacks: complex64 complex128 @..2.6
  c_embedding_grad:
    operands: weight, x, out_grad
    attributes: i64 start_index=0
    results: weight_grad
  c_identity:
    operands: x
    attributes: i32 ring_id=0, bool use_calc_stream=true, bool use_model_parallel=true
    inplace: true
    shape: same
  c_reduce_sum:
    operands: x
    attributes: i32 ring_id=0, i32 root_id=0, bool use_calc_stream=false
    releases: ..2.6
    inplace: true
    shape: same
    effects: external
  c_reducescatter:
    operands: x
    attributes: i32 ring_id=0, i32 nranks=1, bool use_calc_stream=false
    releases: ..2.6
    shape: dims x[n,...] -> [n/nranks,...]
    effects: external
  c_scatter:
    operands: x
    attributes: i32 ring_id=0, i32 root=0, i32 nranks=0, bool use_calc_stream=false
    releases: 3.0..
    shape: dims x[n,...] -> [n/nranks,...]
    effects: external
  c_softmax_with_cross_entropy:
    operands: logits, label
    attributes: i64 ignore_index=-100, i32 ring_id=0, i32 rank=0, i32 nranks=0
    results: softmax, loss
    releases: 3.0..
    shape: dims logits[...,classes] -> [...,classes] [...,1]
    effects: external
  c_softmax_with_cross_entropy_grad:
    forward: c_softmax_with_cross_entropy
    operands: softmax, label, loss_grad
    results: logits_grad
    releases: 3.0..
    inplace: 3.1..
  c_split:
    operands: x
    attributes: i32 rank=0, i32 nranks=1, i32 ring_id=0, bool use_model_parallel=true
    releases: 3.0..
    shape: dims x[...,n] -> [...,n/nranks]
  c_sync_calc_stream:
    operands: x
    releases: ..2.6
    inplace: true
    shape: same
    effects: hint
  c_sync_comm_stream:
    operands: x
    attributes: i32 ring_id=0
    releases: ..2.6
    inplace: true
    shape: same
    effects: hint
  comm_init_all:
    attributes: i32[] devices=[], i32 ring_id=0
    results: ""
    releases: 3.0..
    effects: external
  dgc:
    operands: u, v, grad, param?, current_step, nranks
    attributes: f32 m=0.9, bool use_nesterov=true, f32[] sparsity=[], f32 rampup_begin_step=0,
      f32 rampup_step=0, f32 regular_coeff=0, i32 regular_type=0
    results: u_out, v_out, encode_grad, grad_out, k, gather_buff
    releases: 3.0..
    shape: same u v
  dist_reshape:
    operands: any value
    results: any value
    releases: 3.0..
  distributed_fused_lamb_init:
    operands: list param, list grad
    attributes: f32 beta1, f32 beta2, i32[] apply_weight_decay, i32 alignment, i32 rank, i32 nranks
    results: fp32_fused_param, fp32_fused_grad, fp16_fused_param, fp16_fused_grad, moment1, moment2,
      beta1_pow, beta2_pow, fused_param_offsets, fp32_shard_fused_param_offsets,
      fp16_shard_fused_param_offsets, param_info, param_order, list param_out,
      list master_param_out, list grad_out, global_scale, step
    releases: 3.0..
    inplace: true
    shape: same _ _ _ _ _ _ _ _ _ _ _ _ _ param _ grad
    effects: updates param grad
  dtensor_from_local:
    operands: any value
    results: any value
    releases: 3.0..
  dtensor_to_local:
    operands: any value
    results: any value
    releases: 3.0..
  global_gather:
    operands: x, local_count, global_count
    attributes: i32 ring_id=0
    releases: 3.0..
    shape: rows
    effects: external
  global_gather_grad:
    forward: global_gather
    operands: local_count, global_count, out_grad
    results: x_grad
    releases: 3.0..
  global_scatter:
    operands: x, local_count, global_count
    attributes: i32 ring_id=0
    releases: 3.0..
    shape: rows
    effects: external
  global_scatter_grad:
    forward: global_scatter
    operands: local_count, global_count, out_grad
    results: x_grad
    releases: 3.0..
  limit_by_capacity:
    operands: expert_count, capacity
    attributes: i32 n_worker
    releases: 3.0..
    shape: same
  mp_allreduce_sum:
    operands: x
    attributes: i32 ring_id=0
    releases: 3.0..
    inplace: true
    shape: same
    effects: external
  mp_allreduce_sum_grad:
    forward: mp_allreduce_sum
    operands: out_grad
    releases: 3.0..
  nop:
    operands: x
    releases: 3.0..
    inplace: true
    shape: same
    effects: hint
  number_count:
    operands: numbers
    attributes: i32 upper_range
    releases: 3.0..
    shape: fixed upper_range
  partial_allgather:
    operands: x
    attributes: i32 nranks, i32 rank, i32 ring_id=0
    releases: 3.0..
    inplace: true
    shape: same
    effects: external
  partial_recv:
    attributes: i32 ring_id=0, i32 peer=0, dtype dtype=float32, i32[] out_shape=[], i32 num=1,
      i32 id=0
    releases: 3.0..
    shape: received as dtype
    effects: external
  partial_send:
    operands: x
    attributes: i32 ring_id=0, i32 peer=0, i32 num=1, i32 id=0
    results: ""
    releases: 3.0..
    effects: external
  prune_gate_by_capacity:
    operands: gate_idx, expert_count
    attributes: i64 n_expert=0, i64 n_worker=0
    results: out_gate_idx
    releases: 3.0..
    shape: same
  random_routing:
    operands: prob, topk_value, topk_idx
    releases: 3.0..
    inplace: true
    shape: same topk_idx
    effects: updates out=topk_idx, random
  recv_v2:
    attributes: i32[] out_shape=[], dtype dtype=float32, i32 peer=0, i32 ring_id=0,
      bool use_calc_stream=false, bool dynamic_shape=false
    shape: received as dtype
    effects: external
  reduce:
    operands: x
    attributes: i32 ring_id=0, i32 root_id=0, i32 reduce_type=0
    releases: 3.0..
    inplace: true
    shape: same
    effects: external
  reduce_scatter:
    operands: x
    attributes: i32 ring_id=0, i32 nranks=1
    releases: 3.0..
    shape: dims x[n,...] -> [n/nranks,...]
    effects: external
  reshard:
    operands: any value
    results: any value
    releases: 3.0..
  send_v2:
    operands: x
    attributes: i32 ring_id=0, i32 peer=0, bool use_calc_stream=false, bool dynamic_shape=false
    results: ""
    effects: external
  sync_calc_stream:
    operands: x
    releases: 3.0..
    inplace: true
    shape: same
    effects: hint
  sync_comm_stream:
    operands: list x
    attributes: i32 ring_id=0
    results: list out
    releases: 3.0..
    inplace: true
    shape: same
    effects: hint
