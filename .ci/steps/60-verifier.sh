# No shared program has a verifier error, and Paddle bears out each warning and each fixed size.
set -e
"$PADDLE/3.3.1/bin/python" -m tools.checks.verifier_findings --pirkit "$BIN/pirkit" --shared "$SHARED"
"$PADDLE/3.3.1/bin/python" -m tools.checks.verifier_sizes --pirkit "$BIN/pirkit" \
  "$SHARED"/models/{blazeface,json_ppocrv5_mobile_rec,slanet_table} "$SHARED"/programs/gpt_greedy_decode
