# A user's specs and rules, with every key.
version: 1
ops:
  custom_op.gap:
    operands: x, bias?, ints axes=[1], scalar factor=1
    attributes: i32 k=1 @..3.0, i64 k=1 @3.1.., bool keepdim=false, str mode=mean (mean|max),
      f32 eps=1e-05, i32 level=0
    results: out, mask?
    inplace: 3.0..
    releases: ..2.6, 3.0..
    shape: same x as x
  custom_op.gap_grad:
    forward: custom_op.gap
    operands: x, out_grad
    results: x_grad
    shape: gradient
  custom_op.kinds:
    operands: tensor t, list l, array a, any rest*
    attributes: bool b=true, i32 i=-1, i64 l=2, f32 f=0.5, f64 d=0.1, str s="", number n=1,
      bool[] bs?, i32[] is=[1 1], i64[] ls?, f32[] fs?, f64[] ds?, str[] ss?, number[] ns?,
      intarray shape=[2], dtype dtype=float32, place place=cpu, layout layout=NCHW, any other?
    results: ""
    regions: 1
    releases: 3.0..3.2
  custom_op.plain:
    operands: x
    attributes: place place=cpu, f32 value=0
    inplace: true
rules:
  gap:
    op: custom_op.gap
    slots: x=Input
    attributes: keepdim=keep_dim, mode=mode|pooling
    tensors: axes=AxesTensors|AxesTensor, factor=Factor
    defaults: eps=0.5
    constants: level=7
    kinds: k=int, factor=float
    inplace: false
    export: true
    adds: on=true, count=-1, limit=6.0, sizes=[0], how=max, in_dtype=dtype(x), dims=dims(out),
      all=empty(axes), flags=ones(axes)
    outputs: Mask, Scratch
    needs: level=7, bias=none
    omits: eps
    lists: AxesTensors
    casts: axes=int32
    clamps: k
  gap_grad:
    op: custom_op.gap_grad
    forward: gap
  pick:
    - op: custom_op.plain
      when: input x|y, attribute fast
      plain_slots: true
      releases: 3.0..
    - op: custom_op.plain
      adds: text=text(value), cpu=on_cpu(place)
      export: only
    - op: array_length
      when: array X
    - op: assign_out_
      when: defined Out
      releases: 3.0..
      slots: output=old:Out
    - op: relu
  my_add:
    op: add
    handler: broadcast
