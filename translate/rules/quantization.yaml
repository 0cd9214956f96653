rules:
  dequantize_abs_max:
  dequantize_linear:
    defaults: is_test=true
  dequantize_log:
  fake_channel_wise_dequantize_max_abs:
  fake_channel_wise_quantize_abs_max:
  fake_channel_wise_quantize_dequantize_abs_max:
  fake_dequantize_max_abs:
  fake_quantize_abs_max:
  fake_quantize_dequantize_abs_max:
  fake_quantize_dequantize_moving_average_abs_max:
  fake_quantize_moving_average_abs_max:
  fake_quantize_range_abs_max:
  llm_int8_linear:
    plain_slots: true
  lookup_table_dequant:
  moving_average_abs_max_scale:
  quantize_linear:
    defaults: is_test=true
  weight_dequantize:
    plain_slots: true
    needs: group_size=-1
    omits: group_size
  weight_only_linear:
    plain_slots: true
    needs: group_size=-1
    omits: group_size
  weight_only_linear_grad:
    forward: weight_only_linear
  weight_quantize:
    plain_slots: true
    needs: group_size=-1
    omits: group_size
