rules:
  add_position_encoding:
  add_position_encoding_grad:
  beam_search:
    plain_slots: true
  beam_search_decode:
  chunk_eval:
    slots: f1_score=F1-Score
  crf_decoding:
  ctc_align:
  edit_distance:
    slots: hypslength=HypsLength, refslength=RefsLength, sequencenum=SequenceNum
  gather_tree:
  im2sequence:
  im2sequence_grad:
  lod_reset:
  lod_reset_grad:
  match_matrix_tensor:
  match_matrix_tensor_grad:
  pyramid_hash:
    slots: x_temp_out=X_Temp_Out
  pyramid_hash_grad:
    forward: pyramid_hash
  row_conv:
  row_conv_grad:
  sequence_conv:
    attributes: context_length=contextLength, padding_trainable=paddingTrainable,
      context_start=contextStart, context_stride=contextStride
  sequence_conv_grad:
    forward: sequence_conv
  sequence_expand:
  sequence_expand_grad:
  sequence_mask:
    attributes: max_len=maxlen
    tensors: max_len=MaxLenTensor
    kinds: max_len=int
    casts: max_len=int32
  sequence_pool:
  sequence_pool_grad:
  sequence_softmax:
  sequence_softmax_grad:
  viterbi_decode:
    slots: potentials=Input, transition_params=Transition, lengths=Length
