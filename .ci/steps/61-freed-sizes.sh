# Networks exported with fixed sizes give the Python layer's outputs at other sizes, once those are freed.
runtimes fixed --only vit_batch1 steps_first_all recurrent_batch2 detection_head_all --edit any \
  --to 3.3.1:plain-predictor,2.6.2 --min-right 100
