ops:
  add_group_norm_silu:
    operands: x, residual?, scale?, bias?
    attributes: f32 epsilon=1e-05 @..3.2, f64 epsilon=1e-05 @3.3.., i32 groups=-1,
      str data_format=NCHW, str activation=""
    results: y, residual_out, mean, variance
    releases: 3.0..
    shape: same
    quirks: patched-on-load @3.3
  ap_facade:
    operands: list xs?
    attributes: i64 num_outputs, str custom_op_name, str infer_meta_func_name,
      str infer_symbolic_func_name, str serialized_attributes
    results: list out
    releases: 3.1..
  ap_trivial_fusion_begin:
    operands: list xs?
    releases: 3.1..
    effects: hint
  ap_trivial_fusion_end:
    operands: list xs?
    releases: 3.1..
    effects: hint
  ap_variadic:
    operands: list xs
    attributes: i32 num_outputs, str code_module_lambda, str infer_symbolic_lambda,
      str infer_meta_lambda, str rnel_dispatch_lambda, str kernel_dispatch_const_data_lambda
    results: list out
    releases: 3.1..
  attention_lstm:
    operands: x, c0, h0?, attention_weight, attention_bias?, attention_scalar?,
      attention_scalar_bias?, lstm_weight, lstm_bias
    attributes: str gate_activation=sigmoid, str cell_activation=tanh, str candidate_activation=tanh
    results: hidden, cell, attentioned_x, attention_fc_out, lstm_x, lstm_out
    releases: 3.0..
    shape: dims x[t,?] c0[?,h] -> [t,h] [t,h]
  blha_get_max_len:
    operands: seq_lens_encoder, seq_lens_decoder, batch_size
    results: max_enc_len_this_time, max_dec_len_this_time
    releases: 3.0..
    shape: dims -> [1] [1] as int32 int32
  block_multihead_attention_:
    operands: qkv, key_cache, value_cache, seq_lens_encoder, seq_lens_decoder, seq_lens_this_time,
      padding_offsets, cum_offsets, cu_seqlens_q, cu_seqlens_k, block_tables, pre_key_cache?,
      pre_value_cache?, rope_emb?, mask?, tgt_mask?, cache_k_quant_scales?, cache_v_quant_scales?,
      cache_k_dequant_scales?, cache_v_dequant_scales?, qkv_out_scale?, qkv_bias?, out_shift?,
      out_smooth?, max_enc_len_this_time? @3.0.., max_dec_len_this_time? @3.0..
    attributes: i32 max_seq_len, i32 block_size, bool use_neox_style,
      bool dynamic_cachekv_quant=false, i32 quant_round_type=1, f32 quant_max_bound=127,
      f32 quant_min_bound=-127, f32 out_scale=-1, str compute_dtype=default,
      f32 rope_theta=10000 @3.0..
    results: fmha_out, qkv_out, key_cache_out, value_cache_out
    shape: same _ qkv key_cache value_cache
    effects: updates qkv key_cache value_cache
  build_src_rank_and_local_expert_id:
    operands: expert_num_global_tensor
    attributes: i64[] expert_num_global, i64 num_local_experts
    results: vector, local_expert_id
    releases: 3.1..
    shape: dims -> [?] [?] as int32 int32
  calc_reduced_attn_scores:
    operands: q, k, softmax_lse
    results: reduced_scores
    releases: 3.0..
    shape: dims q[b,?,h,?] k[?,s,?,?] -> [b,h,1,s] as float32
  expand_modality_expert_id:
    operands: expert_id
    attributes: i64 num_expert_per_modality, i64 group_size, i64 modality_offset,
      bool is_group_expert
    results: expert_id_out
    releases: 3.1..
    shape: same
  fast_ln:
    operands: x, scale, bias
    attributes: f32 epsilon
    results: y, mean, invvar
    releases: 3.3..
    shape: same x as scale
  fast_ln_grad:
    forward: fast_ln
    operands: x, scale, mean, invvar, y_grad
    releases: 3.3..
  fast_rms_norm:
    operands: x, scale
    attributes: f32 epsilon
    results: y, invvar
    releases: 3.3..
    shape: same x as scale
  fast_rms_norm_grad:
    forward: fast_rms_norm
    operands: x, scale, invvar, y_grad
    releases: 3.3..
  fc:
    operands: input, w, bias?
    attributes: i32 in_num_col_dims=1, str activation_type="", bool use_mkldnn=false @..2.6,
      bool padding_weights=false, bool use_quantizer=false @..2.6,
      str mkldnn_data_type=float32 @..2.6, f32 scale_in=1 @..2.6, f32[] scale_weights=[1] @..2.6,
      f32 scale_out=1 @..2.6, bool force_fp32_output=false @..2.6
    shape: flat_matmul
    effects: hint mkldnn_data_type use_mkldnn
  flash_attn:
    operands: q, k, v, fixed_seed_offset?, attn_mask?
    attributes: f32 dropout=0, bool causal=false, bool return_softmax=false, bool is_test=false,
      str rng_name=""
    results: out, softmax, softmax_lse, seed_offset
    shape: dims q[b,s,h,?] v[?,?,?,d] -> [b,s,h,d]
    effects: random
  flash_attn_grad:
    operands: q, k, v, out, softmax_lse, seed_offset, attn_mask?, out_grad
    attributes: f32 dropout=0, bool causal=false
    results: q_grad, k_grad, v_grad
  flash_attn_qkvpacked:
    operands: qkv, fixed_seed_offset?, attn_mask?
    attributes: f32 dropout=0, bool causal=false, bool return_softmax=false, bool is_test=false,
      str rng_name=""
    results: out, softmax, softmax_lse, seed_offset
    releases: 3.0..
    shape: dims qkv[b,s,g,h,d] -> [b,s,(g-2)*h,d]
    effects: random
  flash_attn_qkvpacked_grad:
    operands: qkv, out, softmax_lse, seed_offset, attn_mask?, out_grad
    attributes: f32 dropout=0, bool causal=false
    results: qkv_grad
    releases: 3.0..
  flash_attn_unpadded:
    operands: q, k, v, cu_seqlens_q, cu_seqlens_k, fixed_seed_offset?, attn_mask?,
      scalar max_seqlen_q @3.0.., scalar max_seqlen_k @3.0..
    attributes: i64 max_seqlen_q @..2.6, i64 max_seqlen_k @..2.6, f32 scale, f32 dropout=0,
      bool causal=false, bool return_softmax=false, bool is_test=false, str rng_name=""
    results: out, softmax, softmax_lse, seed_offset
    shape: dims q[s,h,d] k[t,?,d] v[t,?,?] -> [s,h,d]
    effects: random
  flash_attn_unpadded_grad:
    operands: q, k, v, cu_seqlens_q, cu_seqlens_k, out, softmax_lse, seed_offset, attn_mask?,
      out_grad, scalar max_seqlen_q @3.0.., scalar max_seqlen_k @3.0..
    attributes: i64 max_seqlen_q @..2.6, i64 max_seqlen_k @..2.6, f32 scale, f32 dropout=0,
      bool causal=false
    results: q_grad, k_grad, v_grad
  flash_attn_v3:
    operands: q, k, v, q_v_?, q_descale_?, k_descale_?, v_descale_?
    attributes: f32 softmax_scale, bool is_causal, i32 window_size_left, i32 window_size_right,
      f32 softcap, i32 num_splits, bool manual_set_pack_gqa, bool pack_gqa_, i32 sm_margin
    results: out, softmax_lse
    releases: 3.1..
    shape: dims q[b,s,h,?] v[?,?,?,d] -> [b,s,h,d]
  flash_attn_v3_grad:
    operands: q, k, v, out, softmax_lse, out_grad
    attributes: f32 softmax_scale, bool is_causal, i32 window_size_left, i32 window_size_right,
      f32 softcap, i32 sm_margin
    results: q_grad, k_grad, v_grad
    releases: 3.1..
  flash_attn_v3_varlen:
    operands: q, k, v, cu_seqlens_q, cu_seqlens_k, q_v_? @..3.1, q_descale_? @..3.1,
      k_descale_? @..3.1, v_descale_? @..3.1, seqused_q? @3.2.., seqused_k? @3.2.., qv? @3.2..,
      q_descale? @3.2.., k_descale? @3.2.., v_descale? @3.2.., scalar max_seqlen_q @3.3..,
      scalar max_seqlen_k @3.3..
    attributes: i32 max_seqlen_q @3.2, i32 max_seqlen_k @3.2, f32 softmax_scale,
      bool is_causal @..3.1, bool causal @3.2.., i32 window_size_left, i32 window_size_right,
      f32 softcap, i32 num_splits, bool manual_set_pack_gqa, bool pack_gqa_ @..3.1,
      bool pack_gqa @3.2.., i32 sm_margin, i32 max_seqlen_q @..3.1, i32 max_seqlen_k @..3.1
    results: out, softmax_lse
    releases: 3.1..
    renamed: is_causal=causal, q_v_=qv, q_descale_=q_descale, k_descale_=k_descale,
      v_descale_=v_descale, pack_gqa_=pack_gqa
    shape: dims q[s,h,?] k[t,g,?] v[t,g,d] -> [s,h,d]
  flash_attn_v3_varlen_grad:
    operands: q, k, v, out, softmax_lse, cu_seqlens_q, cu_seqlens_k, seqused_q?, seqused_k?,
      out_grad, scalar max_seqlen_q @3.3.., scalar max_seqlen_k @3.3..
    attributes: f32 softmax_scale, i32 max_seqlen_q @..3.2, i32 max_seqlen_k @..3.2, bool causal,
      i32 window_size_left, i32 window_size_right, f32 softcap, i32 sm_margin
    results: q_grad, k_grad, v_grad
    releases: 3.2..
  flash_attn_varlen_qkvpacked:
    operands: qkv, cu_seqlens_q, cu_seqlens_k, fixed_seed_offset?, attn_mask?, scalar max_seqlen_q,
      scalar max_seqlen_k
    attributes: f32 scale, f32 dropout=0, bool causal=false, bool return_softmax=false,
      bool is_test=false, str rng_name="", bool varlen_padded=true
    results: out, softmax, softmax_lse, seed_offset
    releases: 3.0..
    shape: dims qkv[s,g,h,d] -> [s,(g-2)*h,d]
    effects: random
  flash_attn_varlen_qkvpacked_grad:
    operands: qkv, cu_seqlens_q, cu_seqlens_k, out, softmax_lse, seed_offset, attn_mask?, out_grad,
      scalar max_seqlen_q, scalar max_seqlen_k
    attributes: f32 scale, f32 dropout=0, bool causal=false, bool varlen_padded=true
    results: qkv_grad
    releases: 3.0..
  flashmask_attention:
    operands: q, k, v, startend_row_indices, fixed_seed_offset?
    attributes: f32 dropout=0, bool causal=false, bool return_softmax=false, bool is_test=false,
      str rng_name=""
    results: out, softmax, softmax_lse, seed_offset
    releases: 3.0..
    shape: dims q[b,s,h,?] v[?,?,?,d] -> [b,s,h,d]
    effects: random
  flashmask_attention_grad:
    operands: q, k, v, startend_row_indices, out, softmax_lse, seed_offset, out_grad
    attributes: f32 dropout=0, bool causal=false
    results: q_grad, k_grad, v_grad
    releases: 3.0..
  flashmask_attention_v2:
    operands: q, k, v, startend_row_indices, block_mask? @3.3..
    attributes: f32 softmax_scale, bool is_causal
    results: out, softmax_lse
    releases: 3.2..
    shape: dims q[b,s,h,?] v[?,?,?,d] -> [b,s,h,d]
  flashmask_attention_v2_grad:
    forward: flashmask_attention_v2
    operands: q, k, v, out, softmax_lse, startend_row_indices, block_mask? @3.3.., out_grad
    results: q_grad, k_grad, v_grad
    releases: 3.2..
  fp8_fp8_half_gemm_fused:
    operands: x, y, bias?
    attributes: bool transpose_x=false, bool transpose_y=false, f32 scale=1,
      str output_dtype=float16, str activation_type=identity
    releases: 3.0..
  fp8_gemm_blockwise_:
    operands: A, A_scale, B, B_scale, input_result, bias, pre_gelu, workspace
    attributes: bool transa, bool transb, bool grad, bool accumulate, bool use_split_accumulator,
      i32 math_sm_count, bool is_A_1d_scaled, bool is_B_1d_scaled
    results: output, pre_gelu_out, workspace_out
    releases: 3.1..
    shape: same input_result pre_gelu workspace
    effects: updates output=input_result pre_gelu workspace
  fp8_quant_blockwise:
    operands: x
    attributes: f32 epsilon, bool using_1x128_vec_quant, bool input_transpose,
      bool output_scale_transpose, bool return_transpose_only, bool using_e5m2,
      bool using_pow2_scale, bool using_ue8m0_scale @3.3..
    results: out, scale, out_transposed, scale_transposed
    releases: 3.1..
  fused_act_dequant:
    operands: x, x_scale
    releases: 3.1..
    shape: same as bfloat16
  fused_attention:
    operands: x, ln_scale?, ln_bias?, qkv_weight, qkv_bias?, cache_kv?, src_mask?,
      out_linear_weight, out_linear_bias?, ln_scale_2?, ln_bias_2?
    attributes: i32 num_heads, bool transpose_qkv_wb, bool pre_layer_norm, f32 epsilon,
      f32 attn_dropout_rate, bool is_test, bool attn_dropout_fix_seed, i32 attn_dropout_seed,
      str attn_dropout_implementation, f32 dropout_rate, bool dropout_fix_seed, i32 dropout_seed,
      str dropout_implementation, f32 ln_epsilon, bool add_residual, i32 ring_id
    results: ln_mean, ln_var, ln_out, qkv_out, qkv_bias_out, transpose_out_2, qk_out, qktv_out,
      softmax_out, attn_dropout_mask_out, attn_dropout_out, src_mask_out, fmha_out, out_linear_out,
      dropout_mask_out, ln_mean_2, ln_var_2, bias_dropout_residual_out, cache_kv_out, out
    shape: dims x[b,s,d] -> _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ [b,s,d]
    effects: random
  fused_attention_grad:
    forward: fused_attention
    operands: out_grad, x, qkv_weight, qkv_bias?, qkv_bias_out?, src_mask?, src_mask_out?,
      out_linear_weight, out_linear_bias?, ln_scale?, ln_bias?, ln_scale_2?, ln_bias_2?, ln_out?,
      ln_mean?, ln_var?, ln_mean_2?, ln_var_2?, bias_dropout_residual_out?, qkv_out,
      transpose_out_2, qk_out, qktv_out, softmax_out, attn_dropout_mask_out, attn_dropout_out,
      fmha_out, out_linear_out, dropout_mask_out
    results: qkv_bias_grad, qkv_bias_out_grad, src_mask_out_grad, out_linear_bias_grad,
      ln_scale_grad, ln_bias_grad, ln_scale_2_grad, ln_bias_2_grad, x_grad, qkv_weight_grad,
      out_linear_weight_grad, ln_out_grad, bias_dropout_residual_out_grad, qkv_out_grad,
      qktv_out_grad, transpose_out_2_grad, qk_out_grad, softmax_out_grad, attn_dropout_out_grad,
      fmha_out_grad, out_linear_out_grad
  fused_batch_norm_act:
    operands: x, scale, bias, mean, variance
    attributes: f32 momentum, f32 epsilon, str act_type
    results: out, mean_out, variance_out, saved_mean, saved_variance, reserve_space
    inplace: true
    shape: same x mean variance
    effects: updates mean variance
  fused_batch_norm_act_grad:
    forward: fused_batch_norm_act
    operands: x, scale, bias, out, saved_mean, saved_variance, reserve_space?, out_grad
    results: x_grad, scale_grad, bias_grad
  fused_bias_act:
    operands: x, bias?, dequant_scales?, shift?, smooth?
    attributes: str act_method=gelu, str compute_dtype=default, f32 quant_scale=-1,
      i32 quant_round_type=1, f32 quant_max_bound=127, f32 quant_min_bound=-127
    shape: bias_act
  fused_bias_dropout_residual_layer_norm:
    operands: x, residual, bias?, ln_scale?, ln_bias?
    attributes: f32 dropout_rate=0.5, bool is_test=false, bool dropout_fix_seed=true,
      i32 dropout_seed=1, str dropout_implementation=downgrade_in_infer, f32 ln_epsilon=1e-05
    results: y, bias_dropout_residual_out, dropout_mask_out, ln_mean, ln_variance
    shape: same x x
    effects: random
  fused_bias_dropout_residual_layer_norm_grad:
    forward: fused_bias_dropout_residual_layer_norm
    operands: y_grad @..2.6, x, residual, bias?, ln_scale?, ln_bias?, ln_mean, ln_variance,
      bias_dropout_residual_out, dropout_mask_out, y_grad @3.0..
  fused_bias_residual_layernorm:
    operands: x, bias?, residual?, norm_weight?, norm_bias?
    attributes: f32 epsilon, f32 residual_alpha, i32 begin_norm_axis, f32 quant_scale,
      i32 quant_round_type, f32 quant_max_bound, f32 quant_min_bound
    results: out, residual_out, mean, variance
    shape: fused_norm
  fused_bn_add_activation:
    operands: x, z, scale, bias, mean, variance
    attributes: f32 momentum, f32 epsilon, str act_type
    results: out, mean_out, variance_out, saved_mean, saved_variance, reserve_space
    inplace: true
    shape: same x mean variance
    effects: updates mean variance
  fused_bn_add_activation_grad:
    forward: fused_bn_add_activation
    operands: x, scale, bias, out, saved_mean, saved_variance, reserve_space?, out_grad
    results: x_grad, z_grad, scale_grad, bias_grad
  fused_conv2d_add_act:
    operands: input, filter, bias?, residual_data?
    attributes: i32[] strides=[1 1], i32[] paddings=[0 0], str padding_algorithm=EXPLICIT,
      i32[] dilations=[1 1], i32 groups=1, str data_format=NCHW, str activation=relu,
      i32[] split_channels=[], bool exhaustive_search=false, i32 workspace_size_MB=32,
      f32 fuse_alpha=0
    results: output, list outputs
    shape: dims -> [?,?,?,?]
  fused_dconv_drelu_dbn:
    operands: grad_output, weight, grad_output_add?, residual_input?, bn1_eqscale?, bn1_eqbias?,
      conv_input?, bn1_mean, bn1_inv_std, bn1_gamma, bn1_beta, bn1_input, bn2_mean?, bn2_inv_std?,
      bn2_gamma?, bn2_beta?, bn2_input?
    attributes: i32[] paddings, i32[] dilations, i32[] strides, str padding_algorithm, i32 groups,
      str data_format, bool fuse_shortcut, bool fuse_dual, bool fuse_add, bool exhaustive_search
    results: grad_weight, grad_bn1_input, grad_bn1_gamma, grad_bn1_beta, grad_bn2_input,
      grad_bn2_gamma, grad_bn2_beta
  fused_dot_product_attention:
    operands: q, k, v, bias?, cu_seqlen_q?, cu_seqlen_kv?
    attributes: f32 scaling_factor, f32 dropout_probability, bool is_training=false,
      str mask_type_str=none, str bias_type_str=none
    results: out, softmax_out, rng_state
    releases: 3.0..
    shape: dims q[b,s,h,?] v[?,?,?,d] -> [b,s,h,d]
    effects: random
  fused_dot_product_attention_grad:
    operands: q, k, v, bias?, cu_seqlen_q?, cu_seqlen_kv?, out, softmax_out, rng_state, out_grad
    attributes: f32 scaling_factor, f32 dropout_probability, str mask_type_str=none,
      str bias_type_str=none
    results: q_grad, k_grad, v_grad, bias_grad
    releases: 3.0..
  fused_dropout_add:
    operands: x, y, seed_tensor?
    attributes: number p, bool is_test, str mode, i32 seed=0, bool fix_seed=false
    results: out, seed_offset
    shape: same
    effects: random
  fused_dropout_add_grad:
    operands: seed_offset, out_grad
    attributes: number p, bool is_test, str mode, bool fix_seed=false
    results: x_grad, y_grad
  fused_elementwise_add:
    operands: x, y
    attributes: i32 axis=-1, str fuse_activation="", f32 fuse_alpha=0, f32 fuse_beta=0,
      f32 fused_output_scale=1, i32[] fused_unsqueeze2_axes=[], f32 scale_x=1, f32 scale_y=1,
      f32 scale_out=1
    releases: 3.0..
  fused_elementwise_div:
    operands: x, y
    attributes: i32 axis=-1, str fuse_activation="", f32 fuse_alpha=0, f32 fuse_beta=0,
      f32 fused_output_scale=1, i32[] fused_unsqueeze2_axes=[], f32 scale_x=1, f32 scale_y=1,
      f32 scale_out=1
    releases: 3.0..
  fused_elementwise_mul:
    operands: x, y
    attributes: i32 axis=-1, str fuse_activation="", f32 fuse_alpha=0, f32 fuse_beta=0,
      f32 fused_output_scale=1, i32[] fused_unsqueeze2_axes=[], f32 scale_x=1, f32 scale_y=1,
      f32 scale_out=1
    releases: 3.0..
  fused_elementwise_sub:
    operands: x, y
    attributes: i32 axis=-1, str fuse_activation="", f32 fuse_alpha=0, f32 fuse_beta=0,
      f32 fused_output_scale=1, i32[] fused_unsqueeze2_axes=[], f32 scale_x=1, f32 scale_y=1,
      f32 scale_out=1
    releases: 3.0..
  fused_elemwise_activation:
    operands: x, y
    attributes: str[] functor_list, i32 axis=-1, f32 scale=0, bool save_intermediate_out=false
    results: out, intermediate_out
    releases: 3.0..
  fused_elemwise_activation_grad:
    forward: fused_elemwise_activation
    operands: x, y, out, intermediate_out, out_grad
    releases: 3.0..
  fused_elemwise_add_activation:
    operands: x, y
    attributes: str[] functor_list, i32 axis=-1 @3.0.., f32 scale=0, i32 axis=-1 @..2.6,
      bool save_intermediate_out=false
    results: out, intermediate_out
  fused_elemwise_add_activation_grad:
    forward: fused_elemwise_add_activation
    operands: x?, y, out, intermediate_out?, out_grad
  fused_embedding_eltwise_layernorm:
    operands: list ids, list embs, bias, scale
    attributes: f32 epsilon=1e-05
    shape: dims bias[h] -> [?,?,h] as bias
  fused_embedding_fc_lstm:
    operands: ids, embeddings, weight_h, bias, h0?, c0?
    attributes: bool use_peepholes=true, bool is_reverse=false, bool use_seq=true,
      str gate_activation=sigmoid, str cell_activation=tanh, str candidate_activation=tanh
    results: hidden, cell, xx, batched_input, batched_hidden, batched_cell, reordered_h0,
      reordered_c0
    releases: 3.0..
    shape: dims ids[t,1] weight_h[h,?] -> [t,h] [t,h] as embeddings embeddings
  fused_fc_elementwise_layernorm:
    operands: x, w, y, bias0?, scale?, bias1?
    attributes: i32 x_num_col_dims=1, str activation_type="", f32 epsilon=1e-05,
      i32 begin_norm_axis=1
    results: out, mean, variance
    shape: same y
  fused_feedforward:
    operands: x, dropout1_seed?, dropout2_seed?, linear1_weight, linear1_bias?, linear2_weight,
      linear2_bias?, ln1_scale?, ln1_bias?, ln2_scale?, ln2_bias?
    attributes: bool pre_layer_norm, f32 ln1_epsilon, f32 ln2_epsilon, str act_method,
      f32 dropout1_prob, f32 dropout2_prob, str dropout1_implementation,
      str dropout2_implementation, bool is_test, bool dropout1_fix_seed, bool dropout2_fix_seed,
      i32 dropout1_seed_val, i32 dropout2_seed_val, bool add_residual, i32 ring_id
    results: out, dropout1_mask, dropout2_mask, ln1_mean, ln1_variance, ln2_mean, ln2_variance,
      linear1_out, ln1_out, dropout1_out, dropout2_out
    shape: same
    effects: random
  fused_feedforward_grad:
    forward: fused_feedforward
    operands: out_grad, x, linear1_weight, linear1_bias?, linear2_weight, dropout1_mask,
      dropout2_mask, linear1_out, dropout1_out, dropout2_out?, ln1_scale?, ln1_bias?, ln1_out?,
      ln1_mean?, ln1_variance?, ln2_scale?, ln2_bias?, ln2_mean?, ln2_variance?, linear2_bias?
    results: x_grad, linear1_weight_grad @3.0.., linear1_bias_grad @3.0..,
      linear2_weight_grad @3.0.., linear2_bias_grad @3.0.., ln1_scale_grad, ln1_bias_grad,
      ln2_scale_grad, ln2_bias_grad, linear1_weight_grad @..2.6, linear1_bias_grad @..2.6,
      linear2_weight_grad @..2.6, linear2_bias_grad @..2.6
  fused_gate_attention:
    operands: query, key?, query_weight?, key_weight?, value_weight?, qkv_weight?, nonbatched_bias?,
      src_mask, gate_weight?, gate_bias?, out_linear_weight, out_linear_bias
    attributes: bool has_gating=true, bool merge_qkv=true, bool use_flash_attn=false
    results: query_transpose_out, key_transpose_out, value_transpose_out, qkv_transpose_out,
      softmax_out, softmax_lse, fmha_out, gate_out, out
    releases: 3.0..
    shape: same _ _ _ _ _ _ _ _ query
  fused_gate_attention_grad:
    forward: fused_gate_attention
    operands: query, key?, query_weight?, key_weight?, value_weight?, qkv_weight?, nonbatched_bias?,
      src_mask?, gate_weight?, gate_bias?, out_linear_weight, out_linear_bias, query_transpose_out?,
      key_transpose_out?, value_transpose_out?, qkv_transpose_out?, softmax_out?, softmax_lse?,
      fmha_out, gate_out?, out_grad
    results: query_grad, key_grad, query_weight_grad, key_weight_grad, value_weight_grad,
      qkv_weight_grad, nonbatched_bias_grad, gate_weight_grad, gate_bias_grad,
      out_linear_weight_grad, out_linear_bias_grad
    releases: 3.0..
  fused_gemm_epilogue:
    operands: x, y, bias
    attributes: bool trans_x, bool trans_y, str activation
    results: out, reserve_space
    shape: matmul
  fused_gemm_epilogue_grad:
    operands: x, y, reserve_space?, out_grad
    attributes: bool trans_x, bool trans_y, str activation_grad
    results: x_grad, y_grad, bias_grad
  fused_linear_param_grad_add:
    operands: x, dout, dweight?, dbias?
    attributes: bool multi_precision=true, bool has_bias=true
    results: dweight_out, dbias_out
    effects: writes dweight dbias
  fused_moe:
    operands: x, gate_weight, ffn1_weight, ffn1_scale?, ffn1_bias?, ffn2_weight, ffn2_scale?,
      ffn2_bias?
    attributes: str quant_method=None, i32 moe_topk=2, bool group_moe=false,
      bool norm_topk_prob=true
    releases: 3.0
  fused_multi_transformer_:
    operands: x, list ln_scales, list ln_biases?, list qkv_weights, list qkv_biases?,
      list cache_kvs?, list pre_caches?, rotary_tensor?, beam_offset?, time_step?, seq_lengths?,
      src_mask?, list out_linear_weights, list out_linear_biases?, list ffn_ln_scales,
      list ffn_ln_biases?, list ffn1_weights, list ffn1_biases?, list ffn2_weights,
      list ffn2_biases?
    attributes: bool pre_layer_norm=true, f32 epsilon=1e-05, f32 residual_alpha=1,
      f32 dropout_rate=0.5, i32 rotary_emb_dims=0, bool is_test=false,
      str dropout_implementation=downgrade_in_infer, str act_method=gelu, bool trans_qkvw=true,
      i32 ring_id=-1, str norm_type=layernorm, bool use_neox_rotary_style=true,
      i32 gqa_group_size=-1
    results: list cache_kv_outs, out
    releases: 3.0..
    shape: same _ x
    effects: updates cache_kv_outs=cache_kvs, random
  fused_multi_transformer_int8:
    operands: x, list ln_scale, list ln_bias, list qkv_w, list qkv_bias?, list cache_kv?,
      time_step?, src_mask?, list out_linear_w, list out_linear_bias?, list ffn_ln_scale,
      list ffn_ln_bias, list ffn1_weight, list ffn1_bias?, list ffn2_weight, list ffn2_bias?,
      list qkv_out_scale?, list out_linear_out_scale?, list ffn1_out_scale?, list ffn2_out_scale?
    attributes: bool pre_layer_norm=true, f32 epsilon=1e-05, f32 dropout_rate=0.5,
      bool is_test=false, str dropout_implementation=downgrade_in_infer, str act_method=gelu,
      bool trans_qkvw=true, i32 ring_id=-1, i32 num_head=0, i32 dim_head=0, i32 dim_ffn=0,
      f32[] qkv_in_scale=[], f32[] out_linear_in_scale=[], f32[] ffn1_in_scale=[],
      f32[] ffn2_in_scale=[], i32 quant_round_type=1, f32 quant_max_bound=127,
      f32 quant_min_bound=-127
    results: list cache_kv_out, out
    releases: 3.0..
    shape: same _ x
  fused_partial_rope:
    operands: x, cos, sin
    releases: 3.2..
    shape: same
  fused_partial_rope_grad:
    operands: cos, sin, out_grad
    results: x_grad
    releases: 3.2..
  fused_rms_norm_ext:
    operands: x, scale
    attributes: f32 epsilon
    results: y, invvar
    releases: 3.1..
    shape: same x as scale
  fused_rms_norm_ext_grad:
    forward: fused_rms_norm_ext
    operands: x, scale, invvar, y_grad
    releases: 3.1..
  fused_rms_norm_quant:
    operands: x, bias?, residual?, norm_weight, norm_bias?
    attributes: f32 epsilon, i32 begin_norm_axis, f32 quant_scale, i32 quant_round_type,
      f32 quant_max_bound, f32 quant_min_bound
    results: out, residual_out, inv_var
    releases: 3.3..
    shape: fused_norm
  fused_rms_norm_quant_grad:
    operands: x, bias?, residual?, norm_weight, norm_bias?, inv_var, out_grad
    attributes: f32 epsilon, i32 begin_norm_axis, f32 quant_scale
    results: x_grad, norm_weight_grad, norm_bias_grad
    releases: 3.3..
  fused_rotary_position_embedding:
    operands: q, k?, v?, sin?, cos?, position_ids?
    attributes: bool use_neox_rotary_style=true, bool time_major=false @3.0..,
      f32 rotary_emb_base=10000 @3.0..
    results: out_q, out_k, out_v
    shape: same q k v
  fused_rotary_position_embedding_grad:
    forward: fused_rotary_position_embedding
    operands: sin?, cos?, position_ids?, out_q_grad, out_k_grad?, out_v_grad?
    results: q_grad, k_grad, v_grad
  fused_scale_bias_add_relu:
    operands: x1, scale1, bias1, x2, scale2?, bias2?
    attributes: bool fuse_dual, bool exhaustive_search
    shape: same
  fused_scale_bias_relu_conv_bn:
    operands: x, w, scale?, bias?, bn_scale, bn_bias, input_running_mean, input_running_var
    attributes: i32[] paddings, i32[] dilations, i32[] strides, str padding_algorithm, i32 groups,
      str data_format, f32 momentum, f32 epsilon, bool fuse_prologue, bool exhaustive_search,
      i64 accumulation_count=0
    results: out, out_running_mean, out_running_var, saved_mean, saved_var, eq_scale, eq_bias
    shape: dims -> [?,?,?,?]
  fused_seqpool_cvm:
    operands: list x, cvm
    attributes: str pooltype=SUM, f32 pad_value=0, bool use_cvm=true, i32 cvm_offset=2
    results: list out
    releases: 3.0..
  fused_seqpool_cvm_grad:
    forward: fused_seqpool_cvm
    operands: list x, cvm, list out_grad
    releases: 3.0..
  fused_softmax_mask:
    operands: x, mask
    releases: 3.0..
    shape: same
  fused_softmax_mask_grad:
    operands: out, out_grad
    results: x_grad
    releases: 3.0..
  fused_softmax_mask_upper_triangle:
    operands: X
    results: Out
    shape: same
  fused_softmax_mask_upper_triangle_grad:
    forward: fused_softmax_mask_upper_triangle
    operands: Out, Out_grad
  fused_stack_quant:
    operands: list x
    results: out, scale
    releases: 3.1..
    shape: dims -> [?,?] [?,?] as float8_e4m3fn float32
  fused_stack_transpose_quant:
    operands: list x
    results: out, scale
    releases: 3.1..
    shape: dims -> [?,?] [?,?] as float8_e4m3fn float32
  fused_swiglu_weighted_bwd:
    operands: o1, do2_s, unzipped_probs
    results: do1, probs_grad, o2_s
    releases: 3.1..
    shape: dims o1[...,w] do2_s[...,h] -> [...,w] _ [...,h]
  fused_token_prune:
    operands: attn, x, mask, new_mask
    attributes: bool keep_first_token=true, bool keep_order=false
    results: slimmed_x, cls_inds
    releases: 3.0..
    shape: dims x[b,?,c] new_mask[?,?,n,?] -> [b,n,c] [b,n] as x int64
  fused_transpose_split_quant:
    operands: x, input_scales? @3.2..
    attributes: intarray tokens_per_expert, bool pow_2_scales=false
    results: list out, list scales
    releases: 3.1..
  fused_transpose_wlch_split_quant:
    operands: x
    attributes: intarray tokens_per_expert, bool pow_2_scales=false
    results: list out, list scales
    releases: 3.1..
  fused_weighted_swiglu_act_quant:
    operands: x, prob?
    attributes: bool using_pow2_scaling
    results: out, scale
    releases: 3.1..
    shape: dims x[...,w] -> [?,w/2] as float8_e4m3fn
  fusion_group:
    operands: list inputs
    attributes: i32[] outs_dtype=[], i32[] inputs_dtype=[], str func_name="", i32 type=0
    results: list outs
    releases: 3.0..
  fusion_gru:
    operands: x, h0?, weight_x, weight_h, bias?
    attributes: str activation=tanh, str gate_activation=sigmoid, bool is_reverse=false,
      bool use_seq=true, bool origin_mode=false, bool use_mkldnn=false @..2.6,
      str mkldnn_data_type=float32 @..2.6, f32 scale_data=1 @..2.6, f32 shift_data=0 @..2.6,
      f32[] scale_weights=[1] @..2.6, bool force_fp32_output=false
    results: reordered_h0, xx, batched_input, batched_out, hidden
    shape: dims x[t,...] weight_h[h,?] -> _ _ _ _ [t,h]
    effects: hint mkldnn_data_type use_mkldnn
  fusion_lstm:
    operands: x, weight_x, weight_h, bias, h0?, c0?
    attributes: bool use_peepholes=true, bool is_reverse=false, bool use_seq=true,
      str gate_activation=sigmoid, str cell_activation=tanh, str candidate_activation=tanh,
      f32 scale_data=1, f32 shift_data=0, f32[] scale_weights=[1], bool force_fp32_output=false
    results: hidden, cell, xx, batched_input, batched_hidden, batched_cell, reordered_h0,
      reordered_c0, checked_cell
    releases: 3.0..
    shape: dims x[t,?] weight_h[h,?] -> [t,h] [t,h]
  fusion_repeated_fc_relu:
    operands: x, list w, list bias
    results: list relu_out, out
    shape: dims x[n,?] -> _ [n,?]
  fusion_seqconv_eltadd_relu:
    operands: x, filter, bias
    attributes: i32 context_length, i32 context_start=0, i32 context_stride=1
    results: out, col_mat
    shape: dims x[n,?] filter[?,m] -> [n,m]
  fusion_seqexpand_concat_fc:
    operands: list x, fc_weight, fc_bias?
    attributes: str fc_activation=identity
    results: out, fc_out
    releases: ..2.6
    shape: dims fc_weight[?,m] -> [?,m]
  fusion_seqpool_concat:
    operands: list x
    attributes: str pooltype=SUM, i32 axis=1
    releases: 3.0..
    shape: fixed ? ?
  fusion_seqpool_cvm_concat:
    operands: list x, cvm
    attributes: str pooltype=SUM, bool use_cvm=true, i32 axis=1
    releases: 3.0..
    shape: fixed ? ?
  fusion_squared_mat_sub:
    operands: x, y
    attributes: f32 scalar=1
    results: squared_x, squared_y, squared_xy, out
    shape: dims x[m,k] y[k,n] -> [m,k] [k,n] [m,n] [m,n]
  fusion_transpose_flatten_concat:
    operands: list x
    attributes: i32[] trans_axis, i32 flatten_axis, i32 concat_axis
    shape: fixed ? ?
  gemm_epilogue:
    operands: input, w, bias?
    attributes: i32 in_num_col_dims=1, str activation_type="", bool padding_weights=false
    releases: 3.0..
    shape: flat_matmul
  masked_multihead_attention_:
    operands: x, cache_kv, bias?, src_mask?, cum_offsets?, sequence_lengths?, rotary_tensor?,
      beam_cache_offset?, qkv_out_scale?, out_shift?, out_smooth?
    attributes: i32 seq_len, i32 rotary_emb_dims, bool use_neox_rotary_style=false,
      str compute_dtype=default, f32 out_scale=-1, i32 quant_round_type=1, f32 quant_max_bound=127,
      f32 quant_min_bound=-127
    results: out, cache_kv_out, beam_cache_offset_out
    shape: same _ cache_kv
    effects: updates cache_kv beam_cache_offset
  memory_efficient_attention:
    operands: query, key, value, bias?, cu_seqlens_q?, cu_seqlens_k?, causal_diagonal?, seqlen_k?,
      scalar max_seqlen_q @3.0.., scalar max_seqlen_k @3.0..
    attributes: number max_seqlen_q @..2.6, number max_seqlen_k @..2.6, bool causal, f64 dropout_p,
      f32 scale, bool is_test
    results: output, logsumexp, seed_and_offset
    shape: dims query[b,s,h,?] value[?,?,?,d] -> [b,s,h,d]
    effects: random
  memory_efficient_attention_grad:
    operands: query, key, value, bias?, cu_seqlens_q?, cu_seqlens_k?, output, logsumexp,
      seed_and_offset, output_grad, scalar max_seqlen_q @3.0.., scalar max_seqlen_k @3.0..
    attributes: number max_seqlen_q @..2.6, number max_seqlen_k @..2.6, bool causal, f64 dropout_p,
      f32 scale
    results: query_grad, key_grad, value_grad, bias_grad
  mo_e_global_mesh_tensor:
    operands: any value
    results: any value
    releases: 3.0..
  mo_e_sub_mesh_tensors:
    operands: any value
    results: any value
    releases: 3.0..
  moe_combine:
    operands: x, combine_weights, scatter_index
    results: y
    releases: 3.1..
    shape: dims x[?,h] scatter_index[s,?] -> [s,h]
  moe_combine_auto:
    operands: x, combine_weights, scatter_index
    results: y
    releases: 3.2..
    shape: dims x[?,h] scatter_index[s,?] -> [s,h]
  moe_combine_auto_grad:
    forward: moe_combine_auto
    operands: x, combine_weights, scatter_index, y_grad
    releases: 3.2..
  moe_combine_grad:
    operands: x, combine_weights, scatter_index, y_grad
    results: x_grad, combine_weights_grad
    releases: 3.1..
  moe_combine_no_weight:
    operands: x, combine_weight, scatter_index
    attributes: f32 epsilon=1e-15
    results: y
    releases: 3.1..
    shape: dims x[?,h] scatter_index[s,?] -> [s,h]
  moe_combine_no_weight_grad:
    forward: moe_combine_no_weight
    operands: x, combine_weight, scatter_index, y_grad
    results: x_grad
    releases: 3.1..
  moe_dispatch:
    operands: X, gating_output
    attributes: i32 moe_topk=2, bool group_moe=false, bool topk_only_mode=false
    results: permute_input, token_nums_per_expert, permute_indices_per_token, expert_scales_float,
      top_k_indices
    releases: 3.0
  moe_ffn:
    operands: permute_input, token_nums_per_expert, ffn1_weight, ffn2_weight, ffn1_bias?,
      ffn1_scale?, ffn2_scale?
    attributes: str quant_method
    results: ffn_out
    releases: 3.0
    shape: same
  moe_gate_dispatch:
    operands: x, gate_logits, corr_bias?
    attributes: i64 k, i64 capacity, bool use_pad
    results: y, combine_weights, scatter_index, expert_offset, expert_id
    releases: 3.1..
    shape: dims x[s,h] gate_logits[s,e] -> [?,h] [s,k] [k,s] [e] [s,k] as _ float32 int32 int64
      int32
  moe_gate_dispatch_and_quant:
    operands: x, gate_logits, corr_bias?
    attributes: i64 k, i64 capacity, bool use_pad, bool use_pow2_scale
    results: out_fp8, scale, combine_weights, scatter_index, expert_offset, expert_id
    releases: 3.1..
    shape: dims x[s,h] gate_logits[s,e] -> [?,h] [?,h/128] [s,k] [k,s] [e] [s,k] as float8_e4m3fn
      float32 float32 int32 int64 int32
  moe_gate_dispatch_auto:
    operands: x, gate_logits, corr_bias?
    attributes: i64 k, i64 capacity, bool use_pad
    results: y, combine_weights, scatter_index, expert_offset, expert_id
    releases: 3.2..
    shape: dims x[s,h] gate_logits[s,e] -> _ [s,k] [k,s] [e] [s,k] as _ float32 int32 int64 int32
  moe_gate_dispatch_auto_grad:
    forward: moe_gate_dispatch_auto
    operands: combine_weights, scatter_index, expert_id, y_grad, combine_weights_grad
    results: x_grad, gate_logits_grad
    releases: 3.2..
  moe_gate_dispatch_grad:
    forward: moe_gate_dispatch
    operands: combine_weights, scatter_index, expert_id, y_grad, combine_weights_grad
    results: x_grad, gate_logits_grad
    releases: 3.1..
  moe_gate_dispatch_partial_nosoftmaxtopk:
    operands: x, combine_weights, expert_id
    attributes: i64 k, i64 capacity, i64 num_experts, bool use_pad, i64 expert_start_index,
      i64 expert_end_index, bool reverse_token_drop
    results: y, combine_weights_out, scatter_index, scatter_index_rev, expert_offset,
      expert_nums_local
    releases: 3.1..
    shape: dims x[s,h] -> [?,h] [s,k] [k,s] as _ float32 int32
  moe_gate_dispatch_partial_nosoftmaxtopk_grad:
    operands: combine_weights_out, scatter_index, scatter_index_rev, expert_offset,
      expert_nums_local, y_grad, combine_weights_out_grad
    attributes: i64 k, i64 capacity, bool use_pad, i64 expert_start_index, i64 expert_end_index
    results: x_grad, combine_weights_grad
    releases: 3.1..
  moe_gate_dispatch_permute:
    operands: x, gate_logits, corr_bias?
    attributes: i64 k, i64 capacity, i64 world_size
    results: y, combine_weights, scatter_index, expert_offset, expert_id
    releases: 3.1..
    shape: dims x[s,h] gate_logits[s,e] -> _ [s,k] [k,s] [e] [s,k] as _ float32 int32 int64 int32
  moe_gate_dispatch_permute_grad:
    forward: moe_gate_dispatch_permute
    operands: combine_weights, scatter_index, expert_id, y_grad, combine_weights_grad
    results: x_grad, gate_logits_grad
    releases: 3.1..
  moe_permute:
    operands: hidden_states, scale?, expert_routemap_topk, expert_prob_topk
    attributes: i32 num_experts, i32[] tokens_per_expert, i32 padding_alignment,
      bool do_gather @3.2.., bool using_ue8m0_scale=false @3.3..,
      bool return_expert_indices=false @3.3.., i32 override_buffer_size=-1 @3.3..
    results: hidden_states_unzipped, zipped_expertwise_rowmap, token_prob_unzipped, scale_unzipped,
      expert_indices @3.3..
    releases: 3.1..
    shape: dims hidden_states[?,h] expert_routemap_topk[s,?] -> [?,h] [s,num_experts] as _ int32
    quirks: patched-on-load @3.3
  moe_reduce:
    operands: ffn_out, expert_scales_float, permute_indices_per_token, top_k_indices, ffn2_bias?
    attributes: bool norm_topk_prob=false, f32 routed_scaling_factor=1
    results: output
    releases: 3.0
    shape: dims ffn_out[?,h] -> [?,h]
  moe_unpermute:
    operands: hidden_states_unzipped, zipped_expertwise_rowmap, expert_routemap_topk,
      token_prob_unzipped
    attributes: i32 total_zipped_tokens_num, i32 num_experts, bool use_mix_precision,
      bool using_weighted_combine=false @3.3..
    results: hidden_states, expert_prob_topk
    releases: 3.1..
    shape: dims hidden_states_unzipped[?,h] expert_routemap_topk[?,k] -> [total_zipped_tokens_num,h]
      [total_zipped_tokens_num,k] as _ token_prob_unzipped
    quirks: patched-on-load @3.3
  multihead_matmul:
    operands: input, w, bias, bias_qk?
    attributes: bool transpose_q=false, bool transpose_k=true, bool transpose_v=false, f32 alpha=1,
      i32 head_number=1
    shape: same
  qkv_unpack_mha:
    operands: q, k, v, src_mask?
    releases: 3.0..
    shape: same
  resnet_basic_block:
    operands: x, filter1, scale1, bias1, mean1, var1, filter2, scale2, bias2, mean2, var2, filter3?,
      scale3?, bias3?, mean3?, var3?
    attributes: i32 stride1=1, i32 stride2=1, i32 stride3=1, i32 padding1=0, i32 padding2=0,
      i32 padding3=0, i32 dilation1=1, i32 dilation2=1, i32 dilation3=1, i32 group=1,
      f32 momentum=0.9, f32 epsilon=1e-05, str data_format=NCHW, bool has_shortcut=false,
      bool use_global_stats=false, bool is_test=false, bool trainable_statistics=false,
      str act_type=relu, bool find_conv_input_max=true
    results: out, conv1, saved_mean1, saved_invstd1, mean1_out, var1_out, conv2, conv2_input,
      saved_mean2, saved_invstd2, mean2_out, var2_out, conv3, saved_mean3, saved_invstd3, mean3_out,
      var3_out, max_input1, max_filter1, max_input2, max_filter2, max_input3, max_filter3
    releases: 3.0..
    shape: dims -> [?,?,?,?]
  resnet_basic_block_grad:
    forward: resnet_basic_block
    operands: x, filter1, conv1, scale1, bias1, saved_mean1, saved_invstd1, filter2, conv2,
      conv2_input, scale2, bias2, saved_mean2, saved_invstd2, filter3?, conv3?, scale3?, bias3?,
      saved_mean3?, saved_invstd3?, max_input1, max_filter1, max_input2, max_filter2, max_input3,
      max_filter3, out, out_grad
    results: x_grad, filter1_grad, scale1_grad, bias1_grad, filter2_grad, scale2_grad, bias2_grad,
      filter3_grad, scale3_grad, bias3_grad
    releases: 3.0..
  resnet_unit:
    operands: x, filter_x, scale_x, bias_x, mean_x, var_x, z?, filter_z?, scale_z?, bias_z?,
      mean_z?, var_z?
    attributes: i32 stride=1, i32 stride_z=1, i32 padding=0, i32 dilation=1, i32 group=1,
      f32 momentum=0.9, f32 epsilon=1e-05, str data_format=NHWC, bool fuse_add=false,
      bool has_shortcut=false, bool use_global_stats=false, bool is_test=false,
      bool use_addto=false, str act_type=relu
    results: out, bit_mask, conv_x, saved_mean_x, saved_invstd_x, running_mean_x, running_var_x,
      conv_z, saved_mean_z, saved_invstd_z, running_mean_z, running_var_z
    releases: 3.0..
    shape: dims -> [?,?,?,?]
  resnet_unit_grad:
    forward: resnet_unit
    operands: x, filter_x, conv_x, scale_x, bias_x, saved_mean_x, saved_invstd_x, z?, filter_z?,
      conv_z?, scale_z?, bias_z?, saved_mean_z?, saved_invstd_z?, out, bit_mask, out_grad
    results: x_grad, filter_x_grad, scale_x_grad, bias_x_grad, z_grad, filter_z_grad, scale_z_grad,
      bias_z_grad
    releases: 3.0..
  self_dp_attention:
    operands: x
    attributes: f32 alpha=1, i32 head_number=1
    shape: dims x[b,s,?,h,d] -> [b,s,h,d]
  skip_layernorm:
    operands: x, y, scale, bias
    attributes: f32 epsilon, i32 begin_norm_axis
    shape: same
  squeeze_excitation_block:
    operands: x, filter, filter_max, bias?, branch?
    attributes: i32[] act_type, f32[] act_param, i32[] filter_dims
    shape: dims x[n,?,h,w] -> [n,?,h,w]
  variable_length_memory_efficient_attention:
    operands: query, key, value, seq_lens, kv_seq_lens, mask?
    attributes: f32 scale, bool causal, i32 pre_cache_length
    shape: dims query[b,h,s,?] value[?,?,?,d] -> [b,h,s,d]
