ops:
  bce_loss:
    operands: input, label
    inplace: true
    shape: same
  bce_loss_grad:
    operands: input, label, out_grad
    results: input_grad
    inplace: true
    shape: gradient
    effects: updates input_grad=out_grad
  c_softmax_with_multi_label_cross_entropy:
    operands: logits, label, smooth_weight
    attributes: i64 ignore_index=-100, bool sum_multi_label_loss=true, i32 ring_id=0, i32 rank=0,
      i32 nranks=0
    results: softmax, loss
    releases: 3.0..
    shape: same logits
    effects: external
  c_softmax_with_multi_label_cross_entropy_grad:
    forward: c_softmax_with_multi_label_cross_entropy
    operands: softmax, label, smooth_weight, loss_grad
    results: logits_grad
    releases: 3.0..
  cal_aux_loss:
    operands: gate_prob, dispatch_mask, tokens_mask?, dispatch_tokens_mask?
    attributes: i64 num_experts, bool use_group, i64 moe_k, f32 clip_min
    results: l_aux_loss, seqlen_float, ce
    releases: 3.1..
    shape: dims gate_prob[n,experts] -> [] [] [experts]
  cal_aux_loss_grad:
    operands: gate_prob, seqlen_float, ce, l_aux_loss_grad
    attributes: i64 num_experts, bool use_group, i64 moe_k
    results: gate_prob_grad
    releases: 3.1..
    shape: gradient
  cross_entropy_with_softmax:
    operands: input, label
    attributes: bool soft_label=false, bool use_softmax=true, bool numeric_stable_mode=true,
      i32 ignore_index=-100, i32 axis=-1
    results: softmax, loss
    inplace: true
    shape: cross_entropy
  cross_entropy_with_softmax_bwd_w_downcast:
    operands: label, softmax, loss_grad
    results: input_grad
    releases: 3.2..
    shape: same softmax as bfloat16
  cross_entropy_with_softmax_grad:
    forward: cross_entropy_with_softmax
    operands: label, softmax, loss_grad
    results: input_grad
    inplace: true
    effects: updates input_grad=softmax
  hinge_loss:
    operands: logits, labels
    results: loss
    releases: 3.0..
    shape: same
  hinge_loss_grad:
    operands: logits, labels, loss_grad
    results: logits_grad
    releases: 3.0..
    shape: gradient
  hsigmoid_loss:
    operands: x, label, w, bias?, path?, code?
    attributes: i32 num_classes=2, bool is_sparse=false
    results: out, pre_out, w_out
    shape: dims x[n,features] -> [n,1]
  hsigmoid_loss_grad:
    forward: hsigmoid_loss
    operands: x, w, label, path?, code?, bias?, pre_out, out_grad
    results: x_grad, w_grad, bias_grad
    shape: gradient
  huber_loss:
    operands: input, label
    attributes: f32 delta
    results: out, residual
    shape: same input input
  huber_loss_grad:
    forward: huber_loss
    operands: residual, out_grad
  identity_loss:
    operands: x
    attributes: i32 reduction=1
    releases: 3.0..
    inplace: true
    shape: loss
  identity_loss_grad:
    forward: identity_loss
    operands: x, out_grad
    releases: 3.0..
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  kldiv_loss:
    operands: x, label
    attributes: str reduction=mean (none|mean|sum|batchmean), bool log_target=false @3.0..
    shape: loss
  kldiv_loss_grad:
    forward: kldiv_loss
    operands: x, label, out_grad
    results: x_grad
    shape: gradient
  log_loss:
    operands: input, label
    attributes: f32 epsilon
    shape: same
  log_loss_grad:
    forward: log_loss
    operands: input, label, out_grad
    results: input_grad
    shape: gradient
  margin_cross_entropy:
    operands: logits, label
    attributes: bool return_softmax=false, i32 ring_id=0, i32 rank=0, i32 nranks=1, f32 margin1=1,
      f32 margin2=0.5, f32 margin3=0, f32 scale=64
    results: softmax, loss
    shape: dims logits[...,classes] -> [...,classes] [...,1]
  margin_cross_entropy_grad:
    forward: margin_cross_entropy
    operands: logits, label, softmax, loss_grad
    results: logits_grad
    inplace: true
    shape: gradient
    effects: updates logits_grad=softmax
  nce:
    operands: input, label, weight, bias?, sample_weight?, custom_dist_probs?, custom_dist_alias?,
      custom_dist_alias_probs?
    attributes: i32 num_total_classes, i32[] custom_neg_classes=[], i32 num_neg_samples=10,
      i32 sampler=0, i32 seed=0, bool is_sparse=false, bool remote_prefetch=false,
      bool is_test=false
    results: cost, sample_logits, sample_labels
    releases: 3.0..
    shape: dims input[n,features] -> [n,1]
    effects: random
  nce_grad:
    forward: nce
    operands: input, label, bias?, weight, sample_logits, sample_labels, sample_weight?,
      custom_dist_probs?, custom_dist_alias?, custom_dist_alias_probs?, cost_grad
    results: input_grad, bias_grad, weight_grad
    releases: 3.0..
    shape: gradient
  nce_sr_grad:
    operands: input, label, bias?, weight, sample_logits, sample_labels, sample_weight?,
      custom_dist_probs?, custom_dist_alias?, custom_dist_alias_probs?, cost_grad
    attributes: i32 num_total_classes, i32[] custom_neg_classes=[], i32 num_neg_samples=10,
      i32 sampler=0, i32 seed=0, bool is_sparse=false, bool remote_prefetch=false,
      bool is_test=false
    results: input_grad, bias_grad, weight_grad
    releases: 3.0..
    shape: gradient
  nll_loss:
    operands: input, label, weight?
    attributes: i64 ignore_index=-100, str reduction=mean (none|mean|sum)
    results: out, total_weight
    shape: loss label
  nll_loss_grad:
    forward: nll_loss
    operands: input, label, weight?, total_weight, out_grad
    results: input_grad
    shape: gradient
  sigmoid_cross_entropy_with_logits:
    operands: x, label, pos_weight?
    attributes: bool normalize=false, i32 ignore_index=-100
    inplace: true
    shape: same
    quirks: partial-weight @..2.6
  sigmoid_cross_entropy_with_logits_grad:
    forward: sigmoid_cross_entropy_with_logits
    operands: x, label, pos_weight?, out_grad
    results: x_grad
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  warpctc:
    operands: logits, label, logits_length?, labels_length?
    attributes: i32 blank=0, bool norm_by_times=false
    results: loss, warpctcgrad
    shape: fixed ? 1
  warpctc_grad:
    forward: warpctc
    operands: logits, logits_length?, warpctcgrad, loss_grad
    results: logits_grad
    shape: gradient
  warprnnt:
    operands: input, label, input_lengths, label_lengths
    attributes: i32 blank=0, f32 fastemit_lambda=0
    results: loss, warprnntgrad
    shape: dims input[n,steps,symbols,classes] -> [n]
  warprnnt_grad:
    forward: warprnnt
    operands: input, input_lengths, warprnntgrad, loss_grad
    results: input_grad
    shape: gradient
