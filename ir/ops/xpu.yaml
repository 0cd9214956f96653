ops:
  add_act_xpu:
    operands: x, x_max?, y, y_max?
    attributes: i32 act_type
    results: out, out_max
    shape: broadcast x y
  add_layernorm_xpu:
    operands: x, y, scale, bias
    attributes: i32 begin_norm_axis, f32 epsilon
    shape: broadcast x y
  addcmul_xpu:
    operands: x, y, w
    shape: same
  block_multihead_attention_xpu:
    operands: qkv, key_cache, value_cache, seq_lens_encoder, seq_lens_decoder, seq_lens_this_time,
      padding_offsets, cum_offsets, cu_seqlens_q, cu_seqlens_k, block_tables,
      cache_k_per_batch_maxs, cache_v_per_batch_maxs, pre_key_cache?, pre_value_cache?, rope_emb?,
      mask?, tgt_mask?, cache_k_quant_scales?, cache_v_quant_scales?, cache_k_dequant_scales?,
      cache_v_dequant_scales?, qkv_out_scale?, qkv_bias?, out_shift?, out_smooth?,
      max_enc_len_this_time?, max_dec_len_this_time?
    attributes: i32 max_seq_len, i32 block_size, bool use_neox_style,
      bool dynamic_cachekv_quant=false, i32 quant_round_type=1, f32 quant_max_bound=127,
      f32 quant_min_bound=-127, f32 out_scale=-1, str compute_dtype=default, f32 rope_theta=10000
    results: fmha_out, qkv_out, key_cache_out, value_cache_out
    releases: 3.0..
    inplace: true
    shape: same _ qkv key_cache value_cache
    effects: updates qkv key_cache value_cache
  bn_act_xpu:
    operands: x, mean, variance, scale, bias
    attributes: f32 momentum, f32 epsilon, str data_layout @..2.6, str data_format @3.0..,
      i32 act_type
    renamed: data_layout=data_format
    shape: same
  conv1d_xpu:
    operands: x, x_max?, filter, filter_max, bias?, branch?, branch_max?
    attributes: i32[] paddings, str padding_algorithm, i32 dilations, i32 strides, i32 groups,
      i32 act_type, f32 act_param
    results: out, out_max
    shape: dims x[n,?,?] filter[c,?,?] -> [n,c,?]
  conv2d_transpose_xpu:
    operands: x, x_max?, filter, filter_max, bias?
    attributes: i32[] strides, i32[] paddings, i32[] output_padding, intarray output_size,
      str padding_algorithm, i32 groups, i32[] dilations, str data_format, bool has_bias,
      bool with_act, str act_type
    results: out, out_max
    shape: dims x[n,?,?,?] -> [n,?,?,?]
  conv2d_xpu:
    operands: x, x_max?, filter, filter_max, bias?, branch?, branch_max?, scale_max?, out_max_in?
    attributes: i32[] paddings, i32[] dilations, i32[] strides, str padding_algorithm, i32 groups,
      i32 act_type, f32 act_param, dtype out_dtype
    results: out, out_max
    shape: dims x[n,?,?,?] filter[c,?,?,?] -> [n,c,?,?] as out_dtype
  cross_attention_xpu:
    operands: input_q, input_kv, list fc_weight, list fc_weight_max, list fc_bias, mask
    attributes: i32 head_num, i32 head_dim, f32 alpha, dtype out_dtype
    results: qkv, qkv_max
    releases: 3.0..
    shape: dims input_q[b,s,?] -> [b,s,head_num*head_dim] as out_dtype
  dequantize_xpu:
    operands: x
    attributes: dtype out_dtype, f32 scale=1
    results: y
    shape: same as out_dtype
  embedding_with_eltwise_add_xpu:
    operands: list ids, list tables, mask?
    attributes: i64 padding_idx
    results: out, seq_lod, max_seq_len
  fast_layernorm_xpu:
    operands: x, scale, bias
    attributes: i32 begin_norm_axis, f32 epsilon
    shape: same
  fast_where_xpu:
    operands: condition, x, y
    shape: same x
  fc_xpu:
    operands: x, x_max?, w, w_max @..2.6, w_max? @3.0.., bias?, scale_max?, out_max_in?
    attributes: i32 in_num_col_dims, bool transpose_x, f32 alpha, f32 beta, i32 act_type,
      f32 act_alpha, dtype out_dtype
    results: out, out_max
  fused_multi_transformer_int8_xpu:
    operands: x, list ln_scale, list ln_bias, list qkv_in_max, list qkvw, list qkv_bias,
      list qkv_scales, list out_linear_in_max, list out_linear_w, list out_linear_bias,
      list out_linear_scales, list ffn_ln_scale, list ffn_ln_bias, list ffn1_in_max,
      list ffn1_weight, list ffn1_bias, list ffn1_scales, list ffn2_in_max, list ffn2_weight,
      list ffn2_bias, list ffn2_scales, list cache_kv?, list pre_caches?, rotary_pos_emb?,
      time_step?, seq_lengths?, src_mask?, gather_index?, max_buffer
    attributes: bool pre_layer_norm, i32 rotary_emb_dims, f32 epsilon, f32 dropout_rate,
      bool is_test, str dropout_implementation, str act_method, bool trans_qkvw, i32 ring_id,
      i32 gather_axis
    results: out, list cache_kv_out
  fused_multi_transformer_xpu:
    operands: x, list ln_scale, list ln_bias, list qkvw, list qkvw_max, list qkv_bias,
      list out_linear_w, list out_linear_wmax, list out_linear_bias, list ffn_ln_scale,
      list ffn_ln_bias, list ffn1_weight, list ffn1_weight_max, list ffn1_bias, list ffn2_weight,
      list ffn2_weight_max, list ffn2_bias, list cache_kv?, list pre_caches?, rotary_pos_emb?,
      time_step?, seq_lengths?, src_mask?, gather_index?, max_buffer
    attributes: bool pre_layer_norm, i32 rotary_emb_dims, f32 epsilon, f32 dropout_rate,
      bool is_test, str dropout_implementation, str act_method, bool trans_qkvw, i32 ring_id,
      i32 gather_axis
    results: out, list cache_kv_out
  generate_sequence_xpu:
    operands: x
    attributes: dtype dtype
    shape: same as dtype
  group_norm_silu_xpu:
    operands: x, scale, bias
    attributes: i32 groups=-1, f32 epsilon=1e-05 @..3.2, f64 epsilon=1e-05 @3.3..
    releases: 3.0..
    shape: same
    quirks: patched-on-load @3.3
  layer_norm_act_xpu:
    operands: x, scale, bias
    attributes: i32 begin_norm_axis, f32 epsilon, i32 act_type, f32 act_param
    shape: same
  layer_norm_relu_xpu:
    operands: x, scale?, bias?
    attributes: i32 begin_norm_axis, f32 epsilon=1e-05
    releases: 3.0..
    shape: same
  mask_adaptive_xpu:
    operands: mask
    results: length, seq_lod, pad_seq_len
    releases: 3.0..
    shape: dims -> [?] [?] [1] as int64 int32 int32
  multi_encoder_xpu:
    operands: x, list fc_input_max @3.0.., list fc_weight, list fc_weight_max, list fc_bias,
      list ln_scale, list ln_bias, list smooth_scale_weight @3.0.., list roformer_embedding @3.0..,
      mask?, seq_lod?, max_seq_len?
    attributes: i32 layer_num, bool norm_before, i32 hidden_dim, i32 head_num, i32 size_per_head,
      i32 ffn_hidden_dim_scale, i32 act_type, i32 relative_type, i32 slice_idx,
      bool is_per_channel @3.0.., i32 max_pos_len @3.0.., f32[] softmax_max_value @3.0..,
      str[] quant_types @3.0..
    results: out, x_fp16, out_fp16
  pad2d_xpu:
    operands: x
    attributes: i32[] paddings, str mode=constant, f32 pad_value=0, str data_format=NCHW
    releases: 3.0..
    shape: dims x[n,?,?,?] -> [n,?,?,?]
  qkv_attention_xpu:
    operands: q, k, v, q_max?, k_max?, v_max?, qk_max?, qkv_max?
    attributes: f32 alpha, i32 head_num, i32 head_dim, bool qkv_fc_fusion, dtype out_dtype
    results: qkv
    releases: 3.0..
    shape: dims q[b,s,?] -> [b,s,head_num*head_dim] as out_dtype
  quantize_xpu:
    operands: x
    attributes: dtype out_dtype, f32 scale=1
    results: y
    shape: same as out_dtype
  roformer_relative_embedding_xpu:
    operands: x, sin_emb, cos_emb
    attributes: i32 max_pos_len
    releases: 3.0..
    shape: same
  sequence_unpad_xpu:
    operands: x, length
    releases: 3.0..
  sine_pos_xpu:
    operands: x, y
    releases: 3.0..
    shape: dims x[b,s,?] y[d] -> [b,s,d]
  spatial_transformer_resblock_xpu:
    operands: x, list x_max, list conv_bias, list conv_filter, list conv_filter_max, list gn_bias,
      list gn_scale
    attributes: i32[] dilations, i32[] paddings, i32[] strides, f32[] gn_eps, i32[] gn_groups,
      i32[] groups, bool conv_fix, bool has_silu_fc_input, bool include_silu
    results: out, out_max
    releases: 3.0..
    shape: dims x[n,?,h,w] -> [n,?,h,w]
  weight_only_linear_xpu:
    operands: x, weight, bias?, weight_scale
    attributes: str weight_dtype, i32 arch=80, i32 group_size=-1
    releases: 3.0
    shape: dims x[...,?] -> [...,?]
  yolo_box_xpu:
    operands: x, x_max?, grid, stride, anchor_grid
    attributes: f32 offset
    results: out, out_max
    shape: same
