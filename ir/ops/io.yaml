ops:
  accuracy_check:
    operands: x, y
    attributes: str fn_name, f64 rtol=1e-05, f64 atol=1e-08, bool equal_nan=false
    releases: 3.0..
    shape: same x as bool
    effects: external
  data:
    attributes: str name, intarray shape, dtype dtype, place place
    shape: create as dtype
    quirks: refuses-empty @..3.0
  decode_jpeg:
    operands: x
    attributes: str mode=unchanged, place place
    shape: fixed ? ? ? as uint8
  disable_check_model_nan_inf:
    operands: x
    attributes: i32 flag=0
    shape: same
    effects: hint
  disable_check_model_nan_inf_grad:
    operands: out_grad
    attributes: i32 unsetflag=1
    results: x_grad
    shape: same
  enable_check_model_nan_inf:
    operands: x
    attributes: i32 flag=1
    shape: same
    effects: hint
  enable_check_model_nan_inf_grad:
    operands: out_grad
    attributes: i32 unsetflag=0
    results: x_grad
    shape: same
  feed:
    attributes: str name, i32 col
    results: any out
  fetch:
    operands: any x
    attributes: str name, i32 col
    results: any out
    shape: same
    effects: external
  load_combine:
    attributes: str file_path, bool load_as_fp16=false, bool model_from_memory=false
    results: list Out
    effects: external
  memcpy:
    operands: x
    attributes: i32 dst_place_type
    shape: same
    effects: hint
  memcpy_d2h:
    operands: x
    attributes: i32 dst_place_type
    shape: same
    effects: hint
  memcpy_d2h_multi_io:
    operands: array x
    attributes: i32 dst_place_type
    results: array out
    releases: 3.0..
    shape: array
    effects: hint
  memcpy_h2d:
    operands: x
    attributes: i32 dst_place_type
    shape: same
    effects: hint
  print:
    operands: in
    attributes: i32 first_n, str message, i32 summarize, bool print_tensor_name=true,
      bool print_tensor_type=true, bool print_tensor_shape=true, bool print_tensor_layout=true,
      bool print_tensor_lod=true, str print_phase=BOTH, bool is_forward=true
    shape: same
    effects: external
  print_grad:
    forward: print
    operands: out_grad
    releases: 3.0..
    shape: same
  read_file:
    attributes: str filename="", dtype dtype=uint8, place place=cpu
    releases: 3.0..
    shape: fixed ? as uint8
    effects: external
  save_combine:
    operands: list x
    attributes: str file_path, bool overwrite=true, bool save_as_fp16=false,
      bool save_to_memory=false
    effects: external
  shadow_feed:
    operands: x
    attributes: i32 dst_place_type @3.0..
    shape: same
    effects: hint
  shadow_feed_tensors:
    operands: list x
    attributes: i32 dst_place_type
    results: list out
    releases: 3.0..
    shape: same
    effects: hint
  tensorrt_engine:
    operands: list x
    attributes: str engine_serialized_data, i64 workspace_size, bool allow_build_at_runtime,
      any input_names, any output_names, any outputs_rank, any outputs_dtype,
      any dynamic_shape_names, any dynamic_shape_lens, any min_input_shape_vector,
      any max_input_shape_vector, any opt_input_shape_vector, str converter_debug_info,
      bool use_cuda_graph @3.1.., str refit_params_path @3.1.., any refit_param_names @3.1..,
      any refit_param_names2trt_names @3.1..
    results: list out
    releases: 3.0..
