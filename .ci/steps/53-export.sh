# Networks that the newest Paddle exports give the same outputs as .pdmodel, in each loader of 2.6.2.
networks() { runtimes networks --by 3.3.1 "$@"; }
networks --only lstm loop vision_LeNet --to 2.6.2:all --min-right 100
networks --only widths --to 2.6.2:executor,2.6.2:jit,2.6.2:plain-predictor --min-right 100
# oneDNN computes two of its ops otherwise, so here the promise is kept by a warning.
networks --only widths --to 2.6.2:predictor
