rules:
  all_gather:
    plain_slots: true
  all_reduce:
    plain_slots: true
  all_to_all:
    plain_slots: true
  assign_pos:
    slots: cum_count=cum_count, eff_num_len=eff_num_len
  barrier:
  broadcast:
    plain_slots: true
  c_allgather:
  c_allreduce_max:
  c_allreduce_sum:
  c_broadcast:
  c_concat:
  c_embedding:
    slots: weight=W, x=Ids
  c_embedding_grad:
    forward: c_embedding
  c_identity:
  c_reduce_sum:
  c_reducescatter:
  c_scatter:
  c_softmax_with_cross_entropy:
  c_softmax_with_cross_entropy_grad:
  c_split:
  c_sync_calc_stream:
    op: sync_calc_stream
  c_sync_comm_stream:
    - op: sync_comm_stream_
      releases: 3.0..
    - op: c_sync_comm_stream
  dgc:
    slots: current_step=current_step, nranks=nranks, u_out=U_out, v_out=V_out,
      encode_grad=EncodeGrad, grad_out=Grad_out, k=k
  distributed_fused_lamb_init:
    slots: fp32_fused_param=FP32FusedParam, fp32_fused_grad=FP32FusedGrad,
      fp16_fused_param=FP16FusedParam, fp16_fused_grad=FP16FusedGrad,
      fp32_shard_fused_param_offsets=FP32ShardFusedParamOffsets,
      fp16_shard_fused_param_offsets=FP16ShardFusedParamOffsets
  global_gather:
    slots: local_count=local_count, global_count=global_count
  global_scatter:
    slots: local_count=local_count, global_count=global_count
  limit_by_capacity:
    plain_slots: true
    slots: out=Out
  mp_allreduce_sum:
  nop:
  number_count:
    slots: numbers=numbers
  partial_allgather:
  partial_recv:
  partial_send:
  prune_gate_by_capacity:
    slots: out_gate_idx=NewGateIdx
  random_routing:
    slots: topk_value=TopK_Value, topk_idx=TopK_Idx
  recv_v2:
  reduce:
    plain_slots: true
  reduce_scatter:
    plain_slots: true
  send_v2:
