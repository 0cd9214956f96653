# Networks that are renamed, cut or fixed in size give the original's outputs in each loader.
runtimes networks --only two_ports lstm branches vision_LeNet --edit rename extract input-shape \
  --to 3.3.1:all,2.6.2:all --min-right 100
# As files, those networks keep all else when edited, pass the verifier, and do no harm when damaged.
runtimes kept findings --folder "$WORK"/*/
python3 tools/checks/damage.py "$BIN/pirkit" "$WORK/damage" --models "$WORK" --copies 200
