rules:
  bce_loss:
    slots: input=X
  bce_loss_grad:
    forward: bce_loss
  hierarchical_sigmoid:
    op: hsigmoid_loss
    slots: path=PathTable, code=PathCode, w_out=W_Out
  hierarchical_sigmoid_grad:
    op: hsigmoid_loss_grad
    forward: hierarchical_sigmoid
  hinge_loss:
  hinge_loss_grad:
  huber_loss:
    slots: input=X, label=Y
  huber_loss_grad:
    forward: huber_loss
  identity_loss:
  identity_loss_grad:
  kldiv_loss:
    slots: label=Target, out=Loss
    needs: log_target=false
    omits: log_target
  kldiv_loss_grad:
    forward: kldiv_loss
  log_loss:
    slots: input=Predicted, label=Labels, out=Loss
  log_loss_grad:
    forward: log_loss
  margin_cross_entropy:
  margin_cross_entropy_grad:
  nce:
  nce_grad:
  nll_loss:
    slots: input=X, total_weight=Total_weight
  nll_loss_grad:
    forward: nll_loss
  sigmoid_cross_entropy_with_logits:
    slots: pos_weight=pos_weight
    needs: pos_weight=none
    blanks: pos_weight
  sigmoid_cross_entropy_with_logits_grad:
    forward: sigmoid_cross_entropy_with_logits
  softmax_with_cross_entropy:
    op: cross_entropy_with_softmax
    slots: input=Logits
    defaults: use_softmax=true, numeric_stable_mode=true
  softmax_with_cross_entropy_grad:
    op: cross_entropy_with_softmax_grad
    forward: softmax_with_cross_entropy
  warpctc:
    slots: labels_length=LabelLength, warpctcgrad=WarpCTCGrad
  warpctc_grad:
    forward: warpctc
  warprnnt:
    plain_slots: true
  warprnnt_grad:
    forward: warprnnt
