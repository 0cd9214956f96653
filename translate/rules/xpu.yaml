rules:
  add_act_xpu:
    plain_slots: true
  add_layernorm_xpu:
    plain_slots: true
  addcmul_xpu:
    plain_slots: true
  bn_act_xpu:
    plain_slots: true
    attributes: data_format=data_layout
  conv1d_xpu:
    plain_slots: true
  conv2d_transpose_xpu:
    plain_slots: true
    kinds: output_size=longs
  conv2d_xpu:
    plain_slots: true
  dequantize_xpu:
    plain_slots: true
  embedding_with_eltwise_add_xpu:
    plain_slots: true
  fast_layernorm_xpu:
    plain_slots: true
  fast_where_xpu:
    plain_slots: true
  fc_xpu:
    plain_slots: true
  fused_multi_transformer_int8_xpu:
    plain_slots: true
  fused_multi_transformer_xpu:
    plain_slots: true
  generate_sequence_xpu:
    plain_slots: true
  layer_norm_act_xpu:
    plain_slots: true
  multi_encoder_xpu:
    plain_slots: true
  quantize_xpu:
    plain_slots: true
  yolo_box_xpu:
    plain_slots: true
