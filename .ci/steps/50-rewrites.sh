# Upgrades and corrections: the fault and the cure in real Paddle, for the cases and a few models.
for check in "rewrites.py" "legacy_models.py --filter blazeface lac_fluid mtcnn_pnet rumor_lstm"; do $PADDLE/2.6.2/bin/python tools/checks/$check --routes 3.3 --pirkit "$BIN/pirkit" --shared "$SHARED" --paddle "$PADDLE" --cache "$WORK/rewrites" || exit; done
