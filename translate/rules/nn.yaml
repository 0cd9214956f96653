rules:
  affine_channel:
  affine_channel_grad:
  affine_grid:
    slots: input=Theta
    tensors: output_shape=OutputShape
    casts: output_shape=int32
  affine_grid_grad:
    forward: affine_grid
  batch_fc:
  batch_fc_grad:
  batch_norm:
    slots: out=Y
    attributes: data_format=data_layout
    outputs: MeanOut=mean, VarianceOut=variance, SavedMean, SavedVariance
    extras: reserve_space
    blanks: MomentumTensor
  batch_norm_grad:
    forward: batch_norm
  batch_norm_grad_grad:
    op: batch_norm_double_grad
    forward: batch_norm
    slots: grad_out=DY, grad_x_grad=DDX, grad_scale_grad=DDScale, grad_bias_grad=DDBias, x_grad=DX,
      scale_grad=DScale, grad_out_grad=DDY
  bilinear_tensor_product:
    op: bilinear
  bilinear_tensor_product_grad:
    op: bilinear_grad
  channel_shuffle:
  channel_shuffle_grad:
  class_center_sample:
  correlation:
    slots: out=Output
  correlation_grad:
    forward: correlation
  cudnn_lstm:
    slots: x=Input
  cudnn_lstm_grad:
    forward: cudnn_lstm
  cvm:
    slots: cvm=CVM, out=Y
  cvm_grad:
    forward: cvm
  dropout:
    slots: seed_tensor=Seed
    attributes: p=dropout_prob, mode=dropout_implementation
    defaults: mode=downscale_in_infer
    extras: mask
  dropout_grad:
    forward: dropout
  fold:
    slots: out=Y
  fold_grad:
    forward: fold
  grid_sampler:
    op: grid_sample
    slots: out=Output
  grid_sampler_grad:
    op: grid_sample_grad
    forward: grid_sampler
  group_norm:
    attributes: data_format=data_layout
    kinds: epsilon=float
    outputs: Mean, Variance
  group_norm_grad:
    forward: group_norm
  gru:
  gru_grad:
  gru_unit:
  gru_unit_grad:
  instance_norm:
    outputs: SavedMean, SavedVariance
  instance_norm_double_grad:
    plain_slots: true
    slots: scale=fwd_scale
  instance_norm_grad:
  label_smooth:
    slots: label=X
  label_smooth_grad:
    forward: label_smooth
  layer_norm:
    slots: out=Y
    outputs: Mean, Variance
  layer_norm_grad:
    forward: layer_norm
  lookup_table:
    op: embedding
    slots: x=Ids, weight=W
    handler: lookup_table
  lookup_table_grad:
  lookup_table_v2:
    op: embedding
    slots: x=Ids, weight=W
    attributes: sparse=is_sparse
    export: true
  lookup_table_v2_grad:
    - op: embedding_sparse_grad
      when: attribute is_sparse
      releases: 3.0..
      forward: lookup_table_v2
    - op: embedding_grad
      forward: lookup_table_v2
  lrn:
  lrn_grad:
  lstm:
  lstm_grad:
  one_hot_v2:
    op: one_hot
    attributes: num_classes=depth
    tensors: num_classes=depth_tensor
    kinds: num_classes=int
    adds: dtype=dtype(out), allow_out_of_range=false
    casts: num_classes=int32
  pixel_shuffle:
  pixel_shuffle_grad:
  pixel_unshuffle:
  pixel_unshuffle_grad:
  rank_attention:
    attributes: max_rank=MaxRank, max_size=MaxSize
  rank_attention_grad:
    forward: rank_attention
  rms_norm:
    - op: fused_rms_norm_quant
      plain_slots: true
    - releases: ..3.2
      plain_slots: true
  rnn:
    slots: x=Input, dropout_state_in=dropout_state_in, dropout_state_out=DropoutState
    handler: rnn
    omits: dropout_state_in
    outputs: DropoutState, Reserve
  rnn_grad:
    forward: rnn
  shuffle_channel:
  shuffle_channel_grad:
  spectral_norm:
  spectral_norm_grad:
  sync_batch_norm:
    op: sync_batch_norm_
    slots: out=Y
    attributes: data_format=data_layout
    outputs: MeanOut=mean, VarianceOut=variance, SavedMean, SavedVariance
    extras: reserve_space
  sync_batch_norm_grad:
    forward: sync_batch_norm
  temporal_shift:
  temporal_shift_grad:
  unfold:
    slots: out=Y
  unfold_grad:
    forward: unfold
