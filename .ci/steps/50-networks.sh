# Networks that Paddle exports give the same outputs on every route, in each loader.
right() { runtimes networks --min-right 100 "$@"; }
# `scaled` needs float64 constants in JSON, and `two_ports` needs Paddle 2's order of feeds.
right --only scaled two_ports lstm loop vision_LeNet --to 3.3.1:all,3.0.0:all,2.6.2:all
right --by 3.3.1 --only lstm loop widths 'op_*' vision_LeNet --to 3.0.0:all,3.1.1:all,3.2.2:all
right --by 3.3.1 --only widths --to 2.6.2:executor,2.6.2:jit,2.6.2:plain-predictor
# oneDNN computes two of its ops otherwise, so here the promise is kept by a warning.
runtimes networks --by 3.3.1 --only widths --to 2.6.2:predictor
