# Networks that the newest Paddle exports give the same outputs in each loader of older 3.x releases.
runtimes networks --by 3.3.1 --to 3.0.0:all,3.1.1:all,3.2.2:all --min-right 100 \
  --only lstm loop widths 'op_*' vision_LeNet
