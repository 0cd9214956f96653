rules:
  attention_lstm:
    slots: lstm_weight=LSTMWeight, lstm_bias=LSTMBias, attention_fc_out=AttentionFCOut,
      lstm_x=LSTMX, lstm_out=LSTMOUT
  block_multihead_attention:
    op: block_multihead_attention_
    plain_slots: true
  fc:
    attributes: scale_in=Scale_in, scale_weights=Scale_weights, scale_out=Scale_out
  flash_attn:
    plain_slots: true
  flash_attn_grad:
    forward: flash_attn
  flash_attn_unpadded:
    plain_slots: true
    kinds: max_seqlen_q=long, max_seqlen_k=long
  flash_attn_unpadded_grad:
    forward: flash_attn_unpadded
  fused_attention:
    slots: qkv_weight=QKVW, qkv_bias=QKVBias, cache_kv=CacheKV, out_linear_weight=OutLinearW,
      ln_scale_2=Ln2Scale, ln_bias_2=Ln2Bias, ln_var=LnVariance, qkv_out=QKVOut,
      qkv_bias_out=QKVBiasOut, qk_out=QKOut, qktv_out=QKTVOut, fmha_out=FMHAOut, ln_mean_2=Ln2Mean,
      ln_var_2=Ln2Variance, cache_kv_out=CacheKVOut, out=Y
  fused_attention_grad:
    forward: fused_attention
  fused_batch_norm_act:
    slots: out=Y
  fused_batch_norm_act_grad:
    forward: fused_batch_norm_act
  fused_bias_act:
    plain_slots: true
  fused_bias_dropout_residual_layer_norm:
  fused_bias_dropout_residual_layer_norm_grad:
  fused_bias_residual_layernorm:
    plain_slots: true
  fused_bn_add_activation:
    op: fused_bn_add_activation_
    slots: out=Y
  fused_bn_add_activation_grad:
    forward: fused_bn_add_activation
  fused_conv2d_add_act:
  fused_dconv_drelu_dbn:
    plain_slots: true
  fused_dropout_add:
    plain_slots: true
  fused_dropout_add_grad:
    forward: fused_dropout_add
  fused_elementwise_add:
  fused_elementwise_div:
  fused_elementwise_mul:
  fused_elementwise_sub:
  fused_elemwise_activation:
  fused_elemwise_activation_grad:
  fused_elemwise_add_activation:
  fused_elemwise_add_activation_grad:
  fused_embedding_eltwise_layernorm:
  fused_embedding_fc_lstm:
    slots: xx=XX
  fused_fc_elementwise_layernorm:
  fused_feedforward:
    attributes: dropout1_prob=dropout1_rate, dropout2_prob=dropout2_rate,
      dropout1_seed_val=dropout1_seed, dropout2_seed_val=dropout2_seed
    defaults: add_residual=true
  fused_feedforward_grad:
    forward: fused_feedforward
  fused_gate_attention:
    slots: qkv_weight=QKVWeight, qkv_transpose_out=QKVTransposeOut, fmha_out=FMHAOut
  fused_gate_attention_grad:
    forward: fused_gate_attention
  fused_gemm_epilogue:
  fused_gemm_epilogue_grad:
    slots: out_grad=DOut, x_grad=DX, y_grad=DY, bias_grad=DBias
  fused_linear_param_grad_add:
    plain_slots: true
  fused_multi_transformer:
    op: fused_multi_transformer_
    plain_slots: true
  fused_multi_transformer_int8:
    slots: qkv_w=QKVW, qkv_bias=QKVBias, cache_kv=CacheKV, ffn_ln_scale=FFNLnScale,
      ffn_ln_bias=FFNLnBias, ffn1_weight=FFN1Weight, ffn1_bias=FFN1Bias, ffn2_weight=FFN2Weight,
      ffn2_bias=FFN2Bias, qkv_out_scale=QKVOutScale, ffn1_out_scale=FFN1OutScale,
      ffn2_out_scale=FFN2OutScale, cache_kv_out=CacheKVOut
  fused_rotary_position_embedding:
    plain_slots: true
  fused_rotary_position_embedding_grad:
    forward: fused_rotary_position_embedding
  fused_scale_bias_add_relu:
    plain_slots: true
  fused_scale_bias_relu_conv_bn:
    plain_slots: true
  fused_seqpool_cvm:
    slots: cvm=CVM
  fused_seqpool_cvm_grad:
    forward: fused_seqpool_cvm
  fused_softmax_mask:
  fused_softmax_mask_grad:
    slots: out=Softmax, out_grad=Out@GRAD
  fused_softmax_mask_upper_triangle:
  fused_softmax_mask_upper_triangle_grad:
  fused_token_prune:
    slots: cls_inds=CLSInds
  fusion_gru:
    slots: xx=XX
    attributes: scale_data=Scale_data, shift_data=Shift_data, scale_weights=Scale_weights
  fusion_lstm:
    slots: xx=XX
    attributes: scale_data=Scale_data, shift_data=Shift_data, scale_weights=Scale_weights
  fusion_repeated_fc_relu:
  fusion_seqconv_eltadd_relu:
    attributes: context_length=contextLength, context_start=contextStart,
      context_stride=contextStride
  fusion_seqexpand_concat_fc:
    slots: fc_weight=FCWeight, fc_bias=FCBias, fc_out=FCOut
  fusion_seqpool_concat:
  fusion_seqpool_cvm_concat:
    slots: cvm=CVM
  fusion_squared_mat_sub:
    slots: squared_xy=SquaredXY
  fusion_transpose_flatten_concat:
  masked_multihead_attention:
    op: masked_multihead_attention_
    plain_slots: true
  memory_efficient_attention:
    plain_slots: true
  memory_efficient_attention_grad:
    forward: memory_efficient_attention
  multihead_matmul:
    slots: bias_qk=BiasQK
    attributes: transpose_q=transpose_Q, transpose_k=transpose_K, transpose_v=transpose_V
  resnet_basic_block:
    slots: out=Y
  resnet_basic_block_grad:
    forward: resnet_basic_block
  resnet_unit:
    slots: out=Y
  resnet_unit_grad:
    forward: resnet_unit
  self_dp_attention:
  skip_layernorm:
  squeeze_excitation_block:
    plain_slots: true
  variable_length_memory_efficient_attention:
    plain_slots: true
