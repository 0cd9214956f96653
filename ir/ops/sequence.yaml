ops:
  add_position_encoding:
    operands: x
    attributes: f32 alpha=1, f32 beta=1
    releases: 3.0..
    shape: same
    traits: sequences
  add_position_encoding_grad:
    forward: add_position_encoding
    operands: x, out_grad
    releases: 3.0..
    shape: gradient
  beam_search:
    operands: pre_ids, pre_scores, ids?, scores
    attributes: i32 level, i32 beam_size, i32 end_id, bool is_accumulated=true
    results: selected_ids, selected_scores, parent_idx
    releases: 3.0..
    shape: dims -> [?,1] [?,1] _ as int64 float32
    traits: sequences
  beam_search_decode:
    operands: ids, scores
    attributes: i32 beam_size, i32 end_id
    results: sentence_ids, sentence_scores
    releases: 3.0..
    shape: dims -> _ _ as int64 scores
    traits: sequences
  chunk_eval:
    operands: inference, label, seq_length?
    attributes: i32 num_chunk_types, str chunk_scheme=IOB, i32[] excluded_chunk_types=[]
    results: precision, recall, f1_score, num_infer_chunks, num_label_chunks, num_correct_chunks
    releases: 3.0..
    shape: dims -> [1] [1] [1] [1] [1] [1] as float32 float32 float32 int64 int64 int64
    traits: sequences
  crf_decoding:
    operands: emission, transition, label?, length?
    results: viterbi_path
    releases: 3.0..
    shape: crf_decoding as int64
    traits: sequences
  ctc_align:
    operands: input, input_length?
    attributes: i32 blank=0, bool merge_repeated=true, i32 padding_value=0
    results: output, output_length
    releases: 3.0..
    shape: dims -> [?,?]
    traits: sequences
  edit_distance:
    operands: hyps, refs, hypslength?, refslength?
    attributes: bool normalized=false
    results: sequencenum, out
    shape: dims -> [1] [?,1] as int64 float32
    traits: sequences
  gather_tree:
    operands: ids, parents
    shape: same
  im2sequence:
    operands: x, y?
    attributes: i32[] kernels, i32[] strides=[1 1], i32[] paddings=[0 0 0 0], i32[] out_stride=[1 1]
    releases: 3.0..
    shape: dims x[?,?,?,?] -> [?,?]
    traits: sequences
  im2sequence_grad:
    forward: im2sequence
    operands: x, y?, out_grad
    results: x_grad
    releases: 3.0..
    shape: gradient
  lod_reset:
    operands: x, y?
    attributes: i32[] target_lod=[], bool append=false
    releases: 3.0..
    inplace: true
    shape: same
    traits: sequences
  lod_reset_grad:
    forward: lod_reset
    operands: x, out_grad
    results: x_grad
    releases: 3.0..
    inplace: true
    shape: gradient
    effects: updates x_grad=out_grad
  match_matrix_tensor:
    operands: x, y, w
    attributes: i32 dim_t=1
    results: out, tmp
    releases: 3.0..
    shape: dims -> [?,1] [?,1]
    traits: sequences
  match_matrix_tensor_grad:
    forward: match_matrix_tensor
    operands: x, y, w, tmp, out_grad
    releases: 3.0..
    shape: gradient
  pyramid_hash:
    operands: x, w, white_list, black_list
    attributes: i32 num_emb=0, i32 space_len=0, i32 pyramid_layer=2, i32 rand_len=0,
      f32 drop_out_percent=0, i32 is_training=0, bool use_filter=true, i32 white_list_len=0,
      i32 black_list_len=0, i32 seed=0, f32 lr=0, str distribute_update_vars=""
    results: out, drop_pos, x_temp_out
    releases: 3.0..
    shape: dims -> [?,num_emb] as w
    effects: random
    traits: sequences
  pyramid_hash_grad:
    forward: pyramid_hash
    operands: x, w, drop_pos, x_temp_out, out_grad
    results: x_grad
    releases: 3.0..
    shape: gradient
  row_conv:
    operands: x, filter
    releases: 3.0..
    shape: same
    traits: sequences
  row_conv_grad:
    forward: row_conv
    operands: x, filter, out_grad
    releases: 3.0..
    shape: gradient
  sequence_conv:
    operands: x, padding_data?, filter
    attributes: i32 context_length, bool padding_trainable=false, i32 context_start=0,
      i32 context_stride=1
    releases: 3.0..
    shape: dims x[n,?] filter[?,m] -> [n,m]
    traits: sequences
  sequence_conv_grad:
    forward: sequence_conv
    operands: x, padding_data?, filter, out_grad
    releases: 3.0..
    shape: gradient
  sequence_expand:
    operands: x, y
    attributes: i32 ref_level=-1
    releases: 3.0..
    shape: rows
    traits: sequences
  sequence_expand_grad:
    forward: sequence_expand
    operands: x, y, out_grad
    results: x_grad
    releases: 3.0..
    shape: gradient
  sequence_mask:
    operands: x, scalar max_len=-1
    attributes: i32 out_dtype @..2.6, dtype out_dtype @3.0..
    results: y
    shape: append max_len as out_dtype
  sequence_pool:
    operands: x
    attributes: bool is_test=false, str pooltype=AVERAGE (AVERAGE|SUM|SQRT|MAX|LAST|FIRST),
      f32 pad_value=0
    results: out, max_index
    releases: 3.0..
    shape: rows
    traits: sequences
  sequence_pool_grad:
    forward: sequence_pool
    operands: x, max_index?, out_grad
    releases: 3.0..
    shape: gradient
  sequence_softmax:
    operands: x
    releases: 3.0..
    shape: same
    traits: sequences
  sequence_softmax_grad:
    forward: sequence_softmax
    operands: x, out, out_grad
    releases: 3.0..
    shape: gradient
  viterbi_decode:
    operands: potentials, transition_params, lengths
    attributes: bool include_bos_eos_tag=true
    results: scores, path
    shape: dims potentials[b,?,n] transition_params[n,n] -> [b] [b,?] as _ int64
