ops:
  apply_per_channel_scale:
    operands: x, scales
    releases: 3.0..
    shape: same
  dequantize_abs_max:
    operands: x, scale
    attributes: f32 max_range
    releases: 3.0..
    shape: same as float32
  dequantize_linear:
    operands: x, scale?, zero_point, in_accum?, in_state?
    attributes: i32 quant_axis=0, i32 bit_length=8, i32 qmin=-128, i32 qmax=127, i32 round_type=0,
      bool is_test=true, bool only_observer=false
    results: y, out_state, out_accum, out_scale
    releases: 3.0..
    inplace: true
    shape: same as scale
    quirks: quantises-instead @3.0..
    effects: updates out_scale=scale out_accum=in_accum out_state=in_state
  dequantize_log:
    operands: x, dict
    releases: 3.0..
    shape: same as float32
  fake_channel_wise_dequantize_max_abs:
    operands: x, list scales
    attributes: i32[] quant_bits=[8], i32 quant_axis=0, i32 x_num_col_dims=1
    releases: 3.0..
    shape: same
  fake_channel_wise_quantize_abs_max:
    operands: x
    attributes: i32 bit_length=8, i32 round_type=1, i32 quant_axis=0, bool is_test=false
    results: out, out_scale
    releases: 3.0..
    shape: channel_scales
  fake_channel_wise_quantize_dequantize_abs_max:
    operands: x
    attributes: i32 bit_length=8, i32 round_type=1, i32 quant_axis=0
    results: out, out_scale
    releases: 3.0..
    shape: channel_scales
  fake_channel_wise_quantize_dequantize_abs_max_grad:
    forward: fake_channel_wise_quantize_dequantize_abs_max
    operands: out_grad
    releases: 3.0..
    shape: same out_grad
  fake_dequantize_max_abs:
    operands: x, scale
    attributes: f32 max_range
    releases: 3.0..
    shape: same
  fake_quantize_abs_max:
    operands: x
    attributes: i32 bit_length=8, i32 round_type=1
    results: out, out_scale
    releases: 3.0..
    shape: same
  fake_quantize_dequantize_abs_max:
    operands: x
    attributes: i32 bit_length=8, i32 round_type=1
    results: out, out_scale
    releases: 3.0..
    shape: same
  fake_quantize_dequantize_abs_max_grad:
    forward: fake_quantize_dequantize_abs_max
    operands: out_grad
    releases: 3.0..
    shape: same out_grad
  fake_quantize_dequantize_moving_average_abs_max:
    operands: x, in_scale, in_accum?, in_state?
    attributes: f32 moving_rate=0.9, i32 bit_length=8, bool is_test=false, i32 round_type=1
    results: out, out_scale, out_state, out_accum
    releases: 3.0..
    inplace: true
    shape: same
    effects: updates out_scale=in_scale
  fake_quantize_dequantize_moving_average_abs_max_grad:
    forward: fake_quantize_dequantize_moving_average_abs_max
    operands: out_grad
    results: x_grad
    releases: 3.0..
    shape: same out_grad
  fake_quantize_moving_average_abs_max:
    operands: x, in_scale, in_accum?, in_state?
    attributes: f32 moving_rate=0.9, i32 bit_length=8, bool is_test=false, i32 round_type=1
    results: out, out_scale, out_state, out_accum
    releases: 3.0..
    inplace: true
    shape: same
    effects: updates out_scale=in_scale
  fake_quantize_range_abs_max:
    operands: x, in_scale, iter?
    attributes: i32 window_size=10000, i32 bit_length=8, bool is_test=false, i32 round_type=1
    results: out, out_scale, out_scales
    releases: 3.0..
    inplace: true
    shape: same
    effects: updates out_scale=in_scale
  llm_int8_linear:
    operands: x, weight, bias?, weight_scale
    attributes: f32 threshold=6
    shape: dims x[...,k] weight[n,k] -> [...,n]
  lookup_table_dequant:
    operands: w, ids
    attributes: i64 padding_idx=-1
    releases: 3.0..
    shape: dims w[?,n] ids[...,1] -> [...,(n-2)*4]
  moving_average_abs_max_scale:
    operands: x, in_accum?, in_state?
    attributes: f32 moving_rate=0.9, bool is_test=false
    results: out, out_scale, out_state, out_accum
    releases: 3.0..
    inplace: true
    shape: same
    effects: updates out_accum=in_accum out_state=in_state
  quantize_linear:
    operands: x, scale?, zero_point, in_accum?, in_state?
    attributes: i32 quant_axis=0, i32 bit_length=8, i32 qmin=-128, i32 qmax=127, i32 round_type=0,
      bool is_test=true, bool only_observer=false
    results: y, out_state, out_accum, out_scale
    releases: 3.0..
    inplace: true
    shape: same
    effects: updates out_scale=scale out_accum=in_accum out_state=in_state
  weight_dequantize:
    operands: x, scale
    attributes: str algo=weight_only_int8, dtype out_dtype @..3.0, i32 group_size=-1 @3.0..
    shape: dims x[?,?] -> [?,?] as scale
  weight_only_linear:
    operands: x, weight, bias?, weight_scale
    attributes: str weight_dtype, i32 arch=80, i32 group_size=-1 @3.0..
    shape: dims x[...,?] -> [...,?]
  weight_only_linear_grad:
    forward: weight_only_linear
    operands: x, weight, bias?, weight_scale, out_grad
    results: x_grad
    shape: gradient
  weight_quantize:
    operands: x
    attributes: str algo=weight_only_int8, i32 arch=80, i32 group_size=-1 @3.0..
    results: out, scale
    shape: dims x[?,?] -> [?,?] as int8
    quirks: other-steps @..2.6, truncates-half @..3.1
