# Each type rule, argument and quirk that 0.1 lacked.
ops:
  my.array: {operands: x, attributes: i32 n, shape: "array"}
  my.bias_act: {operands: x, attributes: i32 n, shape: "bias_act"}
  my.broadcast_each: {operands: x, attributes: i32 n, shape: "broadcast_each"}
  my.channel_scales: {operands: x, attributes: i32 n, shape: "channel_scales"}
  my.copies: {operands: x, attributes: i32 n, shape: "copies"}
  my.correlation: {operands: x, attributes: i32 n, shape: "correlation"}
  my.crop: {operands: x, attributes: i32 n, shape: "crop"}
  my.cvm: {operands: x, attributes: i32 n, shape: "cvm"}
  my.diag: {operands: x, attributes: i32 n, shape: "diag"}
  my.diag_embed: {operands: x, attributes: i32 n, shape: "diag_embed"}
  my.diagonal: {operands: x, attributes: i32 n, shape: "diagonal"}
  my.dims: {operands: x, attributes: i32 n, shape: "dims x[m,...,k] -> [(m+1)/2,max(k,n)-1,?]"}
  my.drop_axis: {operands: x, attributes: i32 n, shape: "drop_axis"}
  my.eye: {operands: x, attributes: i32 n, shape: "eye"}
  my.fft: {operands: x, attributes: i32 n, shape: "fft"}
  my.flat_matmul: {operands: x, attributes: i32 n, shape: "flat_matmul"}
  my.fold: {operands: x, attributes: i32 n, shape: "fold"}
  my.frame: {operands: x, attributes: i32 n, shape: "frame"}
  my.fused_norm: {operands: x, attributes: i32 n, shape: "fused_norm"}
  my.gated: {operands: x, attributes: i32 n, shape: "gated"}
  my.gathered: {operands: x, attributes: i32 n, shape: "gathered"}
  my.histogram: {operands: x, attributes: i32 n, shape: "histogram"}
  my.kron: {operands: x, attributes: i32 n, shape: "kron"}
  my.levels: {operands: x, attributes: i32 n, shape: "levels"}
  my.loss: {operands: x, attributes: i32 n, shape: "loss x"}
  my.lu: {operands: x, attributes: i32 n, shape: "lu"}
  my.lu_unpack: {operands: x, attributes: i32 n, shape: "lu_unpack"}
  my.matrix_rank: {operands: x, attributes: i32 n, shape: "matrix_rank"}
  my.maxout: {operands: x, attributes: i32 n, shape: "maxout"}
  my.median: {operands: x, attributes: i32 n, shape: "median"}
  my.messages: {operands: x, attributes: i32 n, shape: "messages"}
  my.multi_dot: {operands: x, attributes: i32 n, shape: "multi_dot"}
  my.multiplex: {operands: x, attributes: i32 n, shape: "multiplex"}
  my.overlap_add: {operands: x, attributes: i32 n, shape: "overlap_add"}
  my.partial_concat: {operands: x, attributes: i32 n, shape: "partial_concat"}
  my.partial_sum: {operands: x, attributes: i32 n, shape: "partial_sum"}
  my.qr: {operands: x, attributes: i32 n, shape: "qr"}
  my.received: {operands: x, attributes: i32 n, shape: "received"}
  my.search: {operands: x, attributes: i32 n, shape: "search"}
  my.solve: {operands: x, attributes: i32 n, shape: "solve"}
  my.stft: {operands: x, attributes: i32 n, shape: "stft"}
  my.sum_like: {operands: x, attributes: i32 n, shape: "sum_like"}
  my.svd: {operands: x, attributes: i32 n, shape: "svd"}
  my.trace: {operands: x, attributes: i32 n, shape: "trace"}
  my.triangle_indices: {operands: x, attributes: i32 n, shape: "triangle_indices upper"}
  my.unique: {operands: x, attributes: i32 n, shape: "unique"}
  my.unpool: {operands: x, attributes: i32 n, shape: "unpool"}
  my.view_dtype: {operands: x, attributes: i32 n, shape: "view_dtype"}
  my.windows: {operands: x, attributes: i32 n, shape: "windows"}
  my.yolo_loss: {operands: x, attributes: i32 n, shape: "yolo_loss"}
  my.arange_inclusive: {operands: x, attributes: i32 n, shape: "arange inclusive"}
  my.transpose_inverse: {operands: x, attributes: i32 n, shape: "transpose inverse"}
  my.same_x_as_real: {operands: x, attributes: i32 n, shape: "same x as real"}
  my.same_x_as_complex: {operands: x, attributes: i32 n, shape: "same x as complex"}
  my.fixed_2_n: {operands: x, attributes: i32 n, shape: "fixed 2 n ?"}
  my.matmul_x: {operands: x, attributes: i32 n, shape: "matmul x"}
  my.create_n: {operands: x, attributes: i32 n, shape: "create n"}
  my.interpolate_2: {operands: x, attributes: i32 n, shape: "interpolate 2"}
  my.arithmetic_add: {operands: x, attributes: i32 n, shape: "arithmetic add"}
  my.arithmetic_subtract: {operands: x, attributes: i32 n, shape: "arithmetic subtract"}
  my.arithmetic_multiply: {operands: x, attributes: i32 n, shape: "arithmetic multiply"}
  my.arithmetic_divide: {operands: x, attributes: i32 n, shape: "arithmetic divide"}
  my.arithmetic_floor_divide: {operands: x, attributes: i32 n, shape: "arithmetic floor_divide"}
  my.arithmetic_remainder: {operands: x, attributes: i32 n, shape: "arithmetic remainder"}
  my.arithmetic_maximum: {operands: x, attributes: i32 n, shape: "arithmetic maximum"}
  my.arithmetic_minimum: {operands: x, attributes: i32 n, shape: "arithmetic minimum"}
  my.reduce_maximum: {operands: x, attributes: i32 n, shape: "reduce maximum"}
  my.quirky:
    operands: x
    quirks: halves-away @..3.0, floats-only @..3.0, int32-result @..3.0, loses-nan @..3.0,
      drops-first-nan @..3.0, coarse-equality @..3.0, zero-at-threshold @..3.0,
      truncates-half @..3.0, truncates-bfloat @..3.0, nearest-halves-away @..3.0,
      other-at-zero @..3.0, other-at-nan @..3.0, other-steps @..3.0, partial-weight @..3.0,
      small-epsilon @..3.0, no-negative-index @..3.0, old-slice-bounds @..3.0,
      old-store-bounds @..3.0, ordered-range @..3.0, unordered-axes @..3.0, reads-ellipsis @..3.0,
      status-of-rank-one @..3.0, unfilled-index @..3.0, refuses-empty @..3.0,
      patched-on-load @..3.0, quantises-instead @..3.0, onednn @..3.0, onednn-rejects-slope @..3.0,
      onednn-needs-both @..3.0, onednn-channels-first @..3.0, onednn-other-sampling @..3.0,
      onednn-other-windows @..3.0, onednn-overruns @..3.0, onednn-keeps-dtype @..3.0,
      onednn-fuses-doubles @..3.0, onednn-refuses-empty @..3.0, onednn-keeps-axis @..3.0,
      onednn-fuses-shape @..3.0, onednn-ignores-threshold @..3.0, onednn-misreads-open-size @..3.0,
      onednn-rejects-scale @..3.0, onednn-one-axis @..3.0, onednn-halves-to-even @..3.0
