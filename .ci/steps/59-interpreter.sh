# On samples of the sweep, of whole networks, of random models and of quantised ones, the interpreter
# gives Paddle's outputs or refuses. None is wrong.
status=0
runtimes sweep --every 20 --to pirkit --min-right 97 || status=1
# In those exports, the type rules give the types that Paddle has inferred.
"$BIN/pirkit-types" tools/types/known.txt 50 "$WORK" || status=1
runtimes random --count 40 --seed 0 --shrink none --to pirkit --min-right 95 || status=1
runtimes networks --only two_ports vision_mobilenet_v3_small --to pirkit --min-right 100 || status=1
runtimes quantised --every 4 --to pirkit --min-right 100 || status=1
exit "$status"
