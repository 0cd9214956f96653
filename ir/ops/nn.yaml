ops:
  affine_channel:
    operands: x, scale, bias
    attributes: str data_layout=AnyLayout (NCHW|NHWC|AnyLayout)
    releases: 3.0..
    inplace: true
    shape: channel_norm
  affine_channel_grad:
    forward: affine_channel
    operands: x, scale, bias, out_grad
    releases: 3.0..
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  affine_grid:
    operands: input, ints output_shape=[]
    attributes: bool align_corners=true
    results: output
    shape: affine_grid
  affine_grid_grad:
    forward: affine_grid
    operands: input, output_grad, ints output_shape=[]
    shape: gradient
  batch_fc:
    operands: input, w, bias
    releases: 3.0..
  batch_fc_grad:
    forward: batch_fc
    operands: input, w, bias, out_grad
    releases: 3.0..
    shape: gradient
  batch_norm:
    operands: x, mean, variance, scale?, bias?
    attributes: bool is_test=false, f32 momentum=0.9, f32 epsilon=1e-05,
      str data_layout=NCHW (NCDHW|NDHWC|NCHW|NHWC|AnyLayout) @..2.6,
      str data_format=NCHW (NCDHW|NDHWC|NCHW|NHWC|AnyLayout) @3.0.., bool use_global_stats=false,
      bool trainable_statistics=false
    results: out, mean_out, variance_out, saved_mean, saved_variance, reserve_space
    inplace: true
    shape: batch_norm
    quirks: small-epsilon @..2.6, onednn @3.0.., onednn-channels-first, onednn-fuses-doubles @3.0..
    effects: updates mean variance
    renamed: data_layout=data_format
  batch_norm_double_grad:
    forward: batch_norm
    operands: x, scale?, out_mean?, out_variance?, saved_mean, saved_variance, grad_out,
      grad_x_grad?, grad_scale_grad?, grad_bias_grad?
    results: x_grad, scale_grad, grad_out_grad
    inplace: true
    shape: gradient
    effects: updates grad_out_grad=grad_out
    renamed: data_layout=data_format
  batch_norm_grad:
    forward: batch_norm
    operands: x, scale?, bias?, mean_out?, variance_out?, saved_mean, saved_variance,
      reserve_space?, out_grad
    results: x_grad, scale_grad, bias_grad
    shape: gradient
    renamed: data_layout=data_format
  bilinear:
    operands: x, y, weight, bias?
    shape: dims x[b,m] y[b,n] weight[k,m,n] -> [b,k]
  bilinear_grad:
    forward: bilinear
    operands: x, y, weight, out_grad
    shape: gradient
  channel_shuffle:
    operands: x
    attributes: i32 groups, str data_format=NCHW (NCHW|NHWC)
    shape: same
  channel_shuffle_grad:
    forward: channel_shuffle
    operands: out_grad
    shape: same out_grad
  class_center_sample:
    operands: label
    attributes: i32 num_classes, i32 num_samples, i32 ring_id=0, i32 rank=0, i32 nranks=1,
      bool fix_seed=false, i32 seed=0
    results: remapped_label, sampled_local_class_center
    effects: random
  correlation:
    operands: input1, input2
    attributes: i32 pad_size, i32 kernel_size, i32 max_displacement, i32 stride1, i32 stride2,
      i32 corr_type_multiply=1
    releases: 3.0..
    shape: correlation
  correlation_grad:
    forward: correlation
    operands: input1, input2, out_grad
    releases: 3.0..
    shape: gradient
  cudnn_lstm:
    operands: x, init_h, init_c, w?, list weight_list?, sequence_length?
    attributes: f32 dropout_prob=0, bool is_bidirec=false, i32 hidden_size=100, i32 num_layers=1,
      bool is_test=false, i32 seed=0
    results: out, last_h, last_c, reserve, state_out
    releases: 3.0..
    shape: dims x[t,b,?] -> [t,b,?]
    effects: random
  cudnn_lstm_grad:
    forward: cudnn_lstm
    operands: x, init_h, init_c, list weight_list?, sequence_length?, out, reserve, state_out,
      out_grad, last_h_grad, last_c_grad
    results: x_grad, init_h_grad, init_c_grad, list weight_list_grad
    releases: 3.0..
    shape: gradient
  cvm:
    operands: x, cvm
    attributes: bool use_cvm=true
    releases: 3.0..
    shape: cvm
  cvm_grad:
    forward: cvm
    operands: x, cvm, out_grad
    results: x_grad
    releases: 3.0..
    shape: gradient
  distributed_lookup_table:
    operands: list ids, w
    attributes: i32 table_id=0, bool is_distributed=false, str lookup_table_version=lookup_table,
      i64 padding_idx=-1, dtype dtype=float32, bool is_test=false
    results: list outputs
    releases: 3.0
    effects: external
  dropout:
    operands: x, seed_tensor?, scalar p=0.5 @3.0..
    attributes: number p=0.5 @..2.6, bool is_test=false,
      str mode=downgrade_in_infer (downgrade_in_infer|downscale_in_infer|upscale_in_train),
      i32 seed=0, bool fix_seed=false
    results: out, mask
    inplace: 3.3..
    shape: same x x as _ uint8
    lacks: float16 @..2.6
    effects: random
  dropout_grad:
    operands: mask, out_grad, scalar p=0.5 @3.0..
    attributes: number p=0.5 @..2.6, bool is_test=false, str mode=downgrade_in_infer
    results: x_grad
    shape: same out_grad
  embedding:
    operands: x, weight
    attributes: i64 padding_idx=-1, bool sparse=false
    shape: embedding
    lacks: complex64 complex128 @..2.6
  embedding_grad:
    operands: x, weight, out_grad
    attributes: i64 padding_idx=-1
    results: weight_grad
    shape: gradient
  embedding_grad_add_to:
    operands: token_indices, main_grad_, out_grad
    results: main_grad_out
    releases: 3.2..
    inplace: true
    effects: updates main_grad_out=main_grad_
  embedding_sparse_grad:
    operands: x, weight, out_grad
    attributes: i64 padding_idx=-1
    results: weight_grad
    shape: gradient
  embedding_with_scaled_gradient:
    operands: x, weight
    attributes: i64 padding_idx=-1
    releases: 3.0..
    shape: embedding
  embedding_with_scaled_gradient_grad:
    forward: embedding_with_scaled_gradient
    operands: x, weight, out_grad
    results: weight_grad
    releases: 3.0..
    shape: gradient
  fold:
    operands: x
    attributes: i32[] output_sizes, i32[] kernel_sizes, i32[] strides, i32[] paddings,
      i32[] dilations
    shape: fold
  fold_grad:
    forward: fold
    operands: x, out_grad
    shape: gradient
  grid_sample:
    operands: x, grid
    attributes: str mode=bilinear (bilinear|nearest),
      str padding_mode=zeros (zeros|border|reflection), bool align_corners=true
    shape: grid_sample
    quirks: nearest-halves-away @..3.1
  grid_sample_grad:
    forward: grid_sample
    operands: x, grid, out_grad
    shape: gradient
  group_norm:
    operands: x, scale?, bias?
    attributes: f32 epsilon=1e-05 @..3.2, f64 epsilon=1e-05 @3.3.., i32 groups=-1,
      str data_layout=NCHW (NCDHW|NDHWC|NCHW|NHWC|AnyLayout) @..2.6,
      str data_format=NCHW (NCDHW|NDHWC|NCHW|NHWC|AnyLayout) @3.0..
    results: y, mean, variance
    shape: group_norm
    quirks: patched-on-load @3.3
    renamed: data_layout=data_format
  group_norm_grad:
    forward: group_norm
    operands: x, scale?, bias?, y, mean, variance, y_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=y_grad
    renamed: data_layout=data_format
  gru:
    operands: input, h0?, weight, bias?
    attributes: str activation=tanh, str gate_activation=sigmoid, bool is_reverse=false,
      bool origin_mode=false, bool is_test=false
    results: batch_gate, batch_reset_hidden_prev, batch_hidden, hidden
    releases: 3.0..
    shape: gates 3 1 1 1
    traits: sequences
  gru_grad:
    forward: gru
    operands: input, h0?, weight, bias?, batch_gate, batch_reset_hidden_prev, batch_hidden, hidden,
      hidden_grad
    releases: 3.0..
    shape: gradient
  gru_unit:
    operands: input, hidden_prev, weight, bias?
    attributes: i32 activation=2, i32 gate_activation=1, bool origin_mode=false
    results: gate, reset_hidden_prev, hidden
    releases: 3.0..
    shape: gates 3 1 1
  gru_unit_grad:
    forward: gru_unit
    operands: input, hidden_prev, weight, bias?, gate, reset_hidden_prev, hidden_grad
    releases: 3.0..
    shape: gradient
  instance_norm:
    operands: x, scale?, bias?
    attributes: f32 epsilon=1e-05
    results: y, saved_mean, saved_variance
    shape: channel_norm
  instance_norm_double_grad:
    forward: instance_norm
    operands: x, fwd_scale? @..2.6, scale? @3.0.., saved_mean, saved_variance, grad_y, grad_x_grad?,
      grad_scale_grad?, grad_bias_grad?
    results: x_grad, fwd_scale_grad @..2.6, scale_grad @3.0.., grad_y_grad
    shape: gradient
  instance_norm_grad:
    forward: instance_norm
    operands: x, scale?, bias? @3.1.., saved_mean, saved_variance, y_grad
    shape: gradient
  label_smooth:
    operands: label, prior_dist?
    attributes: f32 epsilon=0
    shape: same
  label_smooth_grad:
    forward: label_smooth
    operands: out_grad
    results: label_grad
  layer_norm:
    operands: x, scale?, bias?
    attributes: f32 epsilon=1e-05, i32 begin_norm_axis=1
    results: out, mean, variance
    shape: layer_norm
    quirks: onednn @3.0.., onednn-one-axis @3.0.., onednn-needs-both, onednn-refuses-empty @3.0..
  layer_norm_grad:
    forward: layer_norm
    operands: x, scale?, bias?, mean, variance, out_grad
    shape: gradient
  linear_v2:
    operands: input, weight, bias
    attributes: bool transpose_weight=false
    releases: 3.3..
    shape: matmul
  linear_v2_double_grad:
    forward: linear_v2
    operands: input, weight, grad_out, grad_input_grad?, grad_weight_grad?, grad_bias_grad?
    results: input_grad, weight_grad, grad_out_grad
    releases: 3.3..
    shape: gradient
  linear_v2_grad:
    forward: linear_v2
    operands: input, weight, bias, out_grad
    releases: 3.3..
    shape: gradient
  lookup_table:
    operands: w, ids
    attributes: bool is_sparse=false, bool is_distributed=false, i64 padding_idx=-1,
      bool remote_prefetch=false, str entry_config="", bool is_test=false, str entry=none,
      str table_class=none, str[] table_names=[], i32 trainer_id=0, i32 slot=0,
      bool grad_inplace=false, str[] epmap=[], i64[] height_sections=[]
    releases: 3.0..
    shape: dims w[n,d] ids[...,1] -> [...,d]
  lookup_table_grad:
    forward: lookup_table
    operands: w, ids, out_grad
    results: w_grad
    releases: 3.0..
    shape: gradient
  lookup_table_grad_sr:
    operands: w, ids, out_grad
    attributes: bool is_sparse=false, bool is_distributed=false, i64 padding_idx=-1,
      bool remote_prefetch=false, str entry_config="", bool is_test=false, str entry=none,
      str table_class=none, str[] table_names=[], i32 trainer_id=0, i32 slot=0,
      bool grad_inplace=false, str[] epmap=[], i64[] height_sections=[]
    results: w_grad
    releases: 3.0..
  lookup_table_sparse_grad:
    operands: w, ids, out_grad
    attributes: bool is_sparse=false, bool is_distributed=false, i64 padding_idx=-1,
      bool remote_prefetch=false, str entry_config="", bool is_test=false, str entry=none,
      str table_class=none, str[] table_names=[], i32 trainer_id=0, i32 slot=0,
      bool grad_inplace=false, str[] epmap=[], i64[] height_sections=[]
    results: w_grad
    releases: 3.0..
    shape: gradient
  lookup_table_sparse_grad_sr:
    operands: w, ids, out_grad
    attributes: bool is_sparse=false, bool is_distributed=false, i64 padding_idx=-1,
      bool remote_prefetch=false, str entry_config="", bool is_test=false, str entry=none,
      str table_class=none, str[] table_names=[], i32 trainer_id=0, i32 slot=0,
      bool grad_inplace=false, str[] epmap=[], i64[] height_sections=[]
    results: w_grad
    releases: 3.0..
  lookup_table_sr:
    operands: w, ids
    attributes: bool is_sparse=false, bool is_distributed=false, i64 padding_idx=-1,
      bool remote_prefetch=false, str entry_config="", bool is_test=false, str entry=none,
      str table_class=none, str[] table_names=[], i32 trainer_id=0, i32 slot=0,
      bool grad_inplace=false, str[] epmap=[], i64[] height_sections=[]
    releases: 3.0..
    shape: dims w[n,d] ids[...,1] -> [...,d]
  lrn:
    operands: x
    attributes: i32 n=5, f32 k=2, f32 alpha=0.0001, f32 beta=0.75, str data_format=AnyLayout
    results: out, mid_out
    releases: 3.0..
    shape: same
    quirks: onednn @3.0.., onednn-channels-first
  lrn_grad:
    forward: lrn
    operands: x, out, mid_out, out_grad
    releases: 3.0..
    shape: gradient
  lstm:
    operands: input, h0?, c0?, weight, bias
    attributes: bool use_peepholes=true, bool is_reverse=false, bool is_test=false,
      str gate_activation=sigmoid, str cell_activation=tanh, str candidate_activation=tanh
    results: hidden, cell, batch_gate, batch_cell_pre_act
    releases: 3.0..
    shape: gates 1 1
    traits: sequences
  lstm_grad:
    forward: lstm
    operands: input, h0?, c0?, weight, bias, hidden, cell, batch_gate, batch_cell_pre_act,
      hidden_grad
    releases: 3.0..
    shape: gradient
  one_hot:
    operands: x, scalar num_classes=-1
    shape: append num_classes as float32
  pixel_shuffle:
    operands: x
    attributes: i32 upscale_factor=1, str data_format=NCHW (NCHW|NHWC)
    shape: pixel_shuffle 2
  pixel_shuffle_grad:
    forward: pixel_shuffle
    operands: out_grad
  pixel_unshuffle:
    operands: x
    attributes: i32 downscale_factor=1, str data_format=NCHW (NCHW|NHWC)
    shape: pixel_shuffle 2
  pixel_unshuffle_grad:
    forward: pixel_unshuffle
    operands: out_grad
  rank_attention:
    operands: x, rank_offset, rank_param
    attributes: i32 max_rank=3, i32 max_size=0
    results: input_help, out, ins_rank
    releases: 3.0..
  rank_attention_grad:
    forward: rank_attention
    operands: x, rank_offset, rank_param, input_help, ins_rank, out_grad
    results: rank_param_grad
    releases: 3.0..
    shape: gradient
  rms_norm:
    operands: x, bias? @..3.2, residual? @..3.2, norm_weight @..3.2, norm_bias? @..3.2,
      scale? @3.3..
    attributes: f32 epsilon=1e-05 @..3.2, i32 begin_norm_axis @..3.2, f32 quant_scale @..3.2,
      i32 quant_round_type @..3.2, f32 quant_max_bound @..3.2, f32 quant_min_bound @..3.2,
      i64[] normalized_shape=[] @3.3.., f64 epsilon=1e-05 @3.3..
    results: out @..3.2, residual_out @..3.2, inv_var @3.0..3.2, y @3.3.., invvar @3.3..
    shape: fused_norm
  rms_norm_grad:
    operands: x, bias? @..3.2, residual? @..3.2, norm_weight @..3.2, norm_bias? @..3.2,
      inv_var @..3.2, out_grad @..3.2, scale? @3.3.., invvar @3.3.., y_grad @3.3..
    attributes: f32 epsilon=1e-05 @..3.2, i32 begin_norm_axis @..3.2, f32 quant_scale @..3.2,
      i64[] normalized_shape=[] @3.3.., f64 epsilon=1e-05 @3.3..
    results: x_grad, norm_weight_grad @..3.2, norm_bias_grad @..3.2, scale_grad @3.3..
    releases: 3.0..
    shape: gradient
  rnn:
    operands: x, list pre_state, list weight_list, sequence_length?, dropout_state_in
    attributes: f32 dropout_prob=0, bool is_bidirec=false, i32 input_size=10, i32 hidden_size=100,
      i32 num_layers=1, str mode=RNN_TANH (LSTM|GRU|RNN_TANH|RNN_RELU), i32 seed=0,
      bool is_test=false
    results: out, dropout_state_out, list state, reserve
    inplace: true
    shape: rnn
    effects: updates dropout_state_out=dropout_state_in, random
  rnn_grad:
    forward: rnn
    operands: x, list pre_state, list weight_list, sequence_length?, out, dropout_state_out,
      reserve, out_grad, list state_grad
    results: x_grad, list pre_state_grad, list weight_list_grad
    shape: gradient
  shuffle_channel:
    operands: x
    attributes: i32 group=1
    releases: 3.0..
    shape: same
    quirks: onednn @3.0..
  shuffle_channel_grad:
    forward: shuffle_channel
    operands: out_grad
    releases: 3.0..
    shape: same out_grad
  sparse_weight_embedding:
    operands: x, weight
    attributes: i64 padding_idx=-1, bool sparse=false
    shape: embedding
  sparse_weight_embedding_grad:
    operands: x, weight, out_grad
    attributes: i64 padding_idx=-1
    results: weight_grad
    shape: gradient
  sparse_weight_embedding_sparse_grad:
    operands: x, weight, out_grad
    attributes: i64 padding_idx=-1
    results: weight_grad
    shape: gradient
  spectral_norm:
    operands: weight, u, v
    attributes: i32 dim=0, i32 power_iters=1, f32 eps=1e-12
    shape: same
  spectral_norm_grad:
    forward: spectral_norm
    operands: weight, u, v, out_grad
    results: weight_grad
    shape: gradient
  sync_batch_norm_:
    operands: x, mean, variance, scale, bias
    attributes: bool is_test, f32 momentum, f32 epsilon, str data_layout @..2.6,
      str data_format @3.0.., bool use_global_stats, bool trainable_statistics
    results: out, mean_out, variance_out, saved_mean, saved_variance, reserve_space
    shape: batch_norm
    effects: updates mean variance
    renamed: data_layout=data_format
  sync_batch_norm_grad:
    operands: x, scale, bias, saved_mean, saved_variance, reserve_space?, out_grad
    attributes: f32 momentum, f32 epsilon, str data_layout @..2.6, str data_format @3.0..,
      bool is_test, bool use_global_stats, bool trainable_statistics
    results: x_grad, scale_grad, bias_grad
    shape: gradient
    renamed: data_layout=data_format
  temporal_shift:
    operands: x
    attributes: i32 seg_num, f32 shift_ratio=0.25, str data_format=NCHW (NCHW|NHWC)
    shape: same
  temporal_shift_grad:
    forward: temporal_shift
    operands: out_grad
    shape: same out_grad
  unfold:
    operands: x
    attributes: i32[] kernel_sizes, i32[] strides, i32[] paddings, i32[] dilations
    shape: unfold
  unfold_grad:
    forward: unfold
    operands: x, out_grad
    shape: gradient
