rules:
  adadelta:
    op: adadelta_
    slots: avg_squared_grad=AvgSquaredGrad, moment_out=AvgSquaredGradOut,
      inf_norm_out=AvgSquaredUpdateOut
  adagrad:
    op: adagrad_
  adam:
    op: adam_
    tensors: beta1=Beta1Tensor, beta2=Beta2Tensor, epsilon=EpsilonTensor
  adamax:
    op: adamax_
  adamw:
    op: adamw_
    tensors: beta1=Beta1Tensor, beta2=Beta2Tensor, epsilon=EpsilonTensor
  average_accumulates:
    op: average_accumulates_
    plain_slots: true
  check_finite_and_unscale:
    op: check_finite_and_unscale_
  clip_by_norm:
  decayed_adagrad:
  dgc_clip_by_norm:
    slots: current_step=current_step
  dgc_momentum:
    slots: current_step_tensor=current_step, nranks_tensor=nranks, grad_out=Grad_out
  dpsgd:
  ftrl:
  fused_adam:
    op: fused_adam_
  lamb:
    op: lamb_
    slots: master_param_outs=MasterParamOut
  lars_momentum:
    op: lars_momentum_
  merged_adam:
    op: merged_adam_
  merged_momentum:
    op: merged_momentum_
  momentum:
    op: momentum_
  rmsprop:
    op: rmsprop_
    slots: mean_grad=MeanGrad, master_param_outs=MasterParamOut
  sgd:
    op: sgd_
  sparse_momentum:
    tensors: axis=Axis
    kinds: axis=int
  update_loss_scaling:
    op: update_loss_scaling_
    tensors: stop_update=StopUpdate
    kinds: stop_update=bool
