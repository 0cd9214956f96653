# As 61-edits.sh, for real models.
edited() { runtimes "$@" --shared "$SHARED" --to 3.3.1 --min-right 100; }
edited real --only ppocr_cls json_pplcnet_doc_orientation --edit rename extract
edited real folders --only blazeface json_ppocrv5_mobile_rec slanet_table \
  --folder "$SHARED/programs/gpt_greedy_decode" --edit input-shape
runtimes kept --folder "$SHARED"/models/*/
runtimes findings --folder "$SHARED"/{models,programs}/*/
python3 tools/checks/damage.py "$BIN/pirkit" "$WORK/damage" --models "$SHARED/models" --copies 200
