# As 66-simplify.sh, for real models, which must also lose a quarter of their ops.
runtimes real --shared "$SHARED" --only ppocr_cls json_pplcnet_doc_orientation fit_a_line_2018 \
  --edit simplify --to 3.3.1:predictor,openvino --min-right 100
python3 tools/checks/op_counts.py "$BIN/pirkit" "$WORK"/*/ --at-least 25
