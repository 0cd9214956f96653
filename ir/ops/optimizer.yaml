ops:
  adadelta_:
    operands: param, grad, avg_squared_grad, avg_squared_update, learning_rate, master_param?
    attributes: f32 rho=0.95, f32 epsilon=1e-06, bool multi_precision=false
    results: param_out, moment_out, inf_norm_out, master_param_out
    shape: same param avg_squared_grad avg_squared_update
    effects: updates param moment_out=avg_squared_grad inf_norm_out=avg_squared_update master_param
  adagrad_:
    operands: param, grad, moment, learning_rate, master_param?
    attributes: f32 epsilon=1e-06, bool multi_precision=false
    results: param_out, moment_out, master_param_out
    shape: same param moment
    effects: updates param moment master_param
  adagrad_dense_param_sparse_grad_:
    operands: param, grad, moment, learning_rate, master_param?
    attributes: f32 epsilon=1e-06, bool multi_precision=false
    results: param_out, moment_out, master_param_out
    shape: same param moment
    effects: updates param moment master_param
  adam_:
    operands: param, grad, learning_rate, moment1, moment2, moment2_max? @3.0.., beta1_pow,
      beta2_pow, master_param?, skip_update?, scalar beta1=0.9, scalar beta2=0.999,
      scalar epsilon=1e-08
    attributes: bool lazy_mode=false, i64 min_row_size_to_use_multithread=1000,
      bool multi_precision=false, bool use_global_beta_pow=false, bool amsgrad=false @3.0..
    results: param_out, moment1_out, moment2_out, moment2_max_out @3.0.., beta1_pow_out,
      beta2_pow_out, master_param_out
    shape: same param moment1 moment2
    effects: updates param moment1 moment2 moment2_max beta1_pow beta2_pow master_param
  adam_dense_param_sparse_grad_:
    operands: param, grad, learning_rate, moment1, moment2, moment2_max? @3.0.., beta1_pow,
      beta2_pow, master_param?, skip_update?, scalar beta1=0.9, scalar beta2=0.999,
      scalar epsilon=1e-08
    attributes: bool lazy_mode=false, i64 min_row_size_to_use_multithread=1000,
      bool multi_precision=false, bool use_global_beta_pow=false, bool amsgrad=false @3.0..
    results: param_out, moment1_out, moment2_out, moment2_max_out @3.0.., beta1_pow_out,
      beta2_pow_out, master_param_out
    shape: same param moment1 moment2
    effects: updates param moment1 moment2 moment2_max beta1_pow beta2_pow master_param
  adamax_:
    operands: param, grad, learning_rate, moment, inf_norm, beta1_pow, master_param?
    attributes: f32 beta1=0.9, f32 beta2=0.999, f32 epsilon=1e-08, bool multi_precision=false
    results: param_out, moment_out, inf_norm_out, master_param_out
    shape: same param moment inf_norm
    effects: updates param moment inf_norm master_param
  adamw_:
    operands: param, grad, learning_rate, moment1, moment2, moment2_max? @3.0.., beta1_pow,
      beta2_pow, master_param?, skip_update?, scalar beta1=0.9, scalar beta2=0.999,
      scalar epsilon=1e-08
    attributes: f32 lr_ratio=1, f32 coeff=0.01, bool with_decay=false, bool lazy_mode=false,
      i64 min_row_size_to_use_multithread=1000, bool multi_precision=false,
      bool use_global_beta_pow=false, bool amsgrad=false @3.0..
    results: param_out, moment1_out, moment2_out, moment2_max_out @3.0.., beta1_pow_out,
      beta2_pow_out, master_param_out
    shape: same param moment1 moment2
    effects: updates param moment1 moment2 moment2_max beta1_pow beta2_pow master_param
  asgd_:
    operands: param, grad, learning_rate, d, y, n, master_param?
    attributes: bool multi_precision=false
    results: param_out, d_out, y_out, master_param_out
    releases: 3.0..
    shape: same param d y
    effects: updates param d y master_param
  average_accumulates_:
    operands: param, in_sum_1, in_sum_2, in_sum_3, in_num_accumulates, in_old_num_accumulates,
      in_num_updates
    attributes: f32 average_window=0, i64 max_average_window=9223372036854775807,
      i64 min_average_window=10000
    results: out_sum_1, out_sum_2, out_sum_3, out_num_accumulates, out_old_num_accumulates,
      out_num_updates
    shape: same in_sum_1 in_sum_2 in_sum_3 in_num_accumulates in_old_num_accumulates in_num_updates
    effects: updates out_sum_1=in_sum_1 out_sum_2=in_sum_2 out_sum_3=in_sum_3
      out_num_accumulates=in_num_accumulates out_old_num_accumulates=in_old_num_accumulates
      out_num_updates=in_num_updates
  check_finite_and_unscale_:
    operands: list x, scale
    results: list out, found_infinite
    shape: same x
  clip_by_norm:
    operands: x
    attributes: f32 max_norm
    shape: same
  clip_by_norm_sr:
    operands: x
    attributes: f32 max_norm
    shape: same
  decayed_adagrad:
    operands: param, grad, moment, learning_rate
    attributes: f32 decay=0.95, f32 epsilon=1e-06
    results: param_out, moment_out
    shape: same param moment
  dgc_clip_by_norm:
    operands: x, current_step
    attributes: f32 max_norm, f32 rampup_begin_step=-1
    releases: 3.0..
    shape: same
  dgc_clip_by_norm_sr:
    operands: x, current_step
    attributes: f32 max_norm, f32 rampup_begin_step=-1
    releases: 3.0..
    shape: same
  dgc_momentum:
    operands: param, grad, velocity, learning_rate, master_param?, current_step_tensor,
      nranks_tensor
    attributes: f32 mu, bool use_nesterov=false, str regularization_method="",
      f32 regularization_coeff=0, bool multi_precision=false, f32 rescale_grad=1,
      f32 rampup_begin_step=-1
    results: param_out, velocity_out, master_param_out, grad_out
    releases: 3.0..
    shape: same param velocity
  dpsgd:
    operands: param, grad, learning_rate
    attributes: f32 clip=10, f32 batch_size=16, f32 sigma=1, i32 seed=0
    results: param_out
    shape: same param
    effects: random
  ftrl:
    operands: param, squared_accumulator, linear_accumulator, grad, learning_rate
    attributes: f32 l1=0, f32 l2=0, f32 lr_power=-0.5
    results: param_out, squared_accum_out, linear_accum_out
    releases: 3.0..
    shape: same param squared_accumulator linear_accumulator
  ftrl_sr:
    operands: param, squared_accumulator, linear_accumulator, grad, learning_rate
    attributes: f32 l1=0, f32 l2=0, f32 lr_power=-0.5
    results: param_out, squared_accum_out, linear_accum_out
    releases: 3.0..
    shape: same param squared_accumulator linear_accumulator
  fused_adam_:
    operands: list params, list grads, learning_rate, list moments1, list moments2,
      list moments2_max? @3.0.., list beta1_pows, list beta2_pows, list master_params?, skip_update?
    attributes: number beta1=0.9, number beta2=0.999, number epsilon=1e-08, i32 chunk_size,
      f32 weight_decay=0, bool use_adamw=false, bool multi_precision=false,
      bool use_global_beta_pow=false, bool amsgrad=false @3.0..
    results: list params_out, list moments1_out, list moments2_out, list moments2_max_out @3.0..,
      list beta1_pows_out, list beta2_pows_out, list master_params_out
    shape: same params moments1 moments2
    effects: updates params moments1 moments2 moments2_max beta1_pows beta2_pows master_params
  lamb_:
    operands: param, grad, learning_rate, moment1, moment2, beta1_pow, beta2_pow, master_param?,
      skip_update?
    attributes: f32 weight_decay, f32 beta1=0.9, f32 beta2=0.999, f32 epsilon=1e-06,
      bool always_adapt=false, bool multi_precision=false
    results: param_out, moment1_out, moment2_out, beta1_pow_out, beta2_pow_out, master_param_outs
    shape: same param moment1 moment2
    effects: updates param moment1 moment2 beta1_pow beta2_pow master_param_outs=master_param
  lamb_sr_:
    operands: param, grad, learning_rate, moment1, moment2, beta1_pow, beta2_pow, master_param?,
      skip_update?
    attributes: f32 weight_decay, f32 beta1=0.9, f32 beta2=0.999, f32 epsilon=1e-06,
      bool always_adapt=false, bool multi_precision=false
    results: param_out, moment1_out, moment2_out, beta1_pow_out, beta2_pow_out, master_param_outs
    shape: same param moment1 moment2
    effects: updates param moment1 moment2 beta1_pow beta2_pow master_param_outs=master_param
  lars_momentum_:
    operands: list param, list grad, list velocity, list learning_rate, list master_param?
    attributes: f32 mu, f32 lars_coeff=0.001, f32[] lars_weight_decay=[0.0005], f32 epsilon=0,
      bool multi_precision=false, f32 rescale_grad=1
    results: list param_out, list velocity_out, list master_param_out
    releases: 3.0..
    shape: same param velocity
    effects: updates param velocity master_param
  merged_adam_:
    operands: list param, list grad, list learning_rate, list moment1, list moment2,
      list moment2_max? @3.0.., list beta1_pow, list beta2_pow, list master_param?,
      scalar beta1=0.9, scalar beta2=0.999, scalar epsilon=1e-08
    attributes: bool multi_precision=false, bool use_global_beta_pow=false,
      bool amsgrad=false @3.0..
    results: list param_out, list moment1_out, list moment2_out, list moment2_max_out @3.0..,
      list beta1_pow_out, list beta2_pow_out, list master_param_out
    shape: same param moment1 moment2
    effects: updates param moment1 moment2 moment2_max beta1_pow beta2_pow master_param
  merged_momentum_:
    operands: list param, list grad, list velocity, list learning_rate, list master_param?
    attributes: f32 mu, bool use_nesterov=false, str[] regularization_method=[],
      f32[] regularization_coeff=[], bool multi_precision=false, f32 rescale_grad=1
    results: list param_out, list velocity_out, list master_param_out
    shape: same param velocity
    effects: updates param velocity master_param
  momentum_:
    operands: param, grad, velocity, learning_rate, master_param?
    attributes: f32 mu, bool use_nesterov=false, str regularization_method="",
      f32 regularization_coeff=0, bool multi_precision=false, f32 rescale_grad=1
    results: param_out, velocity_out, master_param_out
    shape: same param velocity
    effects: updates param velocity master_param
  momentum_dense_param_sparse_grad_:
    operands: param, grad, velocity, learning_rate, master_param?
    attributes: f32 mu, bool use_nesterov=false, str regularization_method="",
      f32 regularization_coeff=0, bool multi_precision=false, f32 rescale_grad=1
    results: param_out, velocity_out, master_param_out
    shape: same param velocity
    effects: updates param velocity master_param
  nadam_:
    operands: param, grad, learning_rate, momentum_decay_pow, beta2_pow, mu_product, moment1,
      moment2, master_param?
    attributes: f32 beta1=0.9, f32 beta2=0.999, f32 epsilon=1e-08, f32 momentum_decay=0.004,
      bool multi_precision=false
    results: param_out, momentum_decay_pow_out, beta2_pow_out, mu_product_out, moment1_out,
      moment2_out, master_param_out
    releases: 3.0..
    shape: same param momentum_decay_pow beta2_pow mu_product moment1 moment2
    effects: updates param momentum_decay_pow beta2_pow mu_product moment1 moment2 master_param
  radam_:
    operands: param, grad, learning_rate, beta1_pow, beta2_pow, rho, moment1, moment2, master_param?
    attributes: f32 beta1=0.9, f32 beta2=0.999, f32 epsilon=1e-08, bool multi_precision=false
    results: param_out, beta1_pow_out, beta2_pow_out, rho_out, moment1_out, moment2_out,
      master_param_out
    releases: 3.0..
    shape: same param beta1_pow beta2_pow rho moment1 moment2
    effects: updates param beta1_pow beta2_pow rho moment1 moment2 master_param
  rmsprop_:
    operands: param, mean_square, grad, moment, learning_rate, mean_grad?, master_param?
    attributes: f32 epsilon=1e-10, f32 decay=0.9, f32 momentum=0, bool centered=false,
      bool multi_precision=false
    results: param_out, moment_out, mean_square_out, mean_grad_out, master_param_outs
    shape: same param moment mean_square
    effects: updates param moment mean_square mean_grad master_param_outs=master_param
  rmsprop_dense_param_sparse_grad_:
    operands: param, mean_square, grad, moment, learning_rate, mean_grad?, master_param?
    attributes: f32 epsilon=1e-10, f32 decay=0.9, f32 momentum=0, bool centered=false,
      bool multi_precision=false
    results: param_out, moment_out, mean_square_out, mean_grad_out, master_param_outs
    shape: same param moment mean_square
    effects: updates param moment mean_square mean_grad master_param_outs=master_param
  rprop_:
    operands: param, grad, prev, learning_rate, master_param?, learning_rate_range, etas
    attributes: bool multi_precision=false
    results: param_out, prev_out, learning_rate_out, master_param_out
    releases: 3.0..
    shape: same param prev learning_rate
    effects: updates param prev learning_rate master_param
  sgd_:
    operands: param, learning_rate, grad, master_param?
    attributes: bool multi_precision=false
    results: param_out, master_param_out
    shape: same param
    effects: updates param master_param
  sgd_dense_param_sparse_grad_:
    operands: param, learning_rate, grad, master_param?
    attributes: bool multi_precision=false
    results: param_out, master_param_out
    shape: same param
    effects: updates param master_param
  sgd_sparse_param_sparse_grad_:
    operands: param, learning_rate, grad, master_param?
    attributes: bool multi_precision=false
    results: param_out, master_param_out
    shape: same param
    effects: updates param master_param
  sparse_momentum:
    operands: param, grad, velocity, index, learning_rate, master_param?, scalar axis=0
    attributes: f32 mu, bool use_nesterov=false, str regularization_method="",
      f32 regularization_coeff=0, bool multi_precision=false, f32 rescale_grad=1
    results: param_out, velocity_out, master_param_out
    shape: same param velocity
  update_loss_scaling_:
    operands: list x, found_infinite, prev_loss_scaling, in_good_steps, in_bad_steps,
      scalar stop_update=false
    attributes: i32 incr_every_n_steps, i32 decr_every_n_nan_or_inf, f32 incr_ratio, f32 decr_ratio
    results: list out, loss_scaling, out_good_steps, out_bad_steps
    shape: same x prev_loss_scaling in_good_steps in_bad_steps
    effects: updates out=x loss_scaling=prev_loss_scaling out_good_steps=in_good_steps
      out_bad_steps=in_bad_steps
