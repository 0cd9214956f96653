rules:
  data:
    plain_slots: true
    kinds: shape=longs
    handler: data
  decode_jpeg:
  feed:
    defaults: col=0
    handler: feed
  fetch:
    defaults: col=0
    handler: fetch
    export: true
  fetch_v2:
    op: fetch
    defaults: col=0
    handler: fetch
  load_combine:
  memcpy:
  memcpy_d2h:
  memcpy_h2d:
  print:
  read_file:
    defaults: dtype=uint8, place=cpu
  save_combine:
    slots: out=out
  shadow_output:
    op: builtin.shadow_output
    handler: shadow_output
