# A sweep of Paddle's API prints as in 3.3.1. This seed is not the one that the cases came from.
# The programs and Paddle's answers do not depend on pirkit, so they are kept while what makes them stays.
makers=("${BASH_SOURCE[0]}" tools/sweep/*.py tools/sweep/recipes/* "$PADDLE"/{2.6.2,3.3.1}/complete)
kept=$CACHE/sweep-$(cat "${makers[@]}" | cksum | cut -d' ' -f1)
if [[ ! -f $kept.tar ]]; then
  "$PADDLE/2.6.2/bin/python" tools/sweep build "$WORK" --seed 1 | tail -n 1
  "$PADDLE/3.3.1/bin/python" tools/sweep answer "$WORK"
  for release in 3.3.1 2.6.2; do
    "$PADDLE/$release/bin/python" tools/sweep answer "$WORK" --filter 'control.*' \
      --out "$WORK/sample" >/dev/null
  done
  tar -cf "$kept.$$" -C "$WORK" .
  mv "$kept.$$" "$kept.tar"
fi
tar -xf "$kept.tar" -C "$WORK"
python3 tools/sweep compare "$WORK" --pirkit "$BIN/pirkit" --jobs 1 --min-exact 98 --min-translated 99
# What Paddle prints of a sample reads back byte for byte, and exact text loses nothing.
python3 tools/checks/text_round_trip.py --pirkit "$BIN/pirkit" "$WORK"/sample/{3.3.1,2.6.2} --models examples
# The type rules give the types that Paddle 2 has inferred.
"$BIN/pirkit-types" tools/types/known.txt 360 "$WORK"
