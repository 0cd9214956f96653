#!/usr/bin/env bash
# Installs the build that holds $BIN into $WORK, moves it, and uses it without the checkout.
set -euo pipefail

root=$PWD
prefix="$WORK/moved prefix"
cmake --install "$BIN/.." --prefix "$WORK/prefix" >/dev/null
mv "$WORK/prefix" "$prefix"
cp -r examples "$WORK/examples"
cd "$WORK"

if grep -rlF "$root" "$prefix" --include='*.cmake'; then
  echo "The package names the checkout." >&2
  exit 1
fi

# The command is placed at a random address, and needs no shared library if the build had the archives.
readelf --file-header "$prefix/bin/pirkit" | grep 'Type: *DYN'
if [[ -d $BIN/../sources ]] && readelf --dynamic "$prefix/bin/pirkit" | grep NEEDED; then
  echo "The command needs shared libraries." >&2
  exit 1
fi

"$prefix/bin/pirkit" --version
"$prefix/bin/pirkit" translate examples/linear.pdmodel >installed.txt
"$BIN/pirkit" translate examples/linear.pdmodel | cmp - installed.txt

cmake -S examples/consumer -B consumer -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build consumer
consumer/consumer examples/linear.pdmodel linear.json | grep ': tensor<'
"$prefix/bin/pirkit" verify linear.json
cmp linear.pdiparams examples/linear.pdiparams

# The program that was written against each release still builds and runs.
for release in "$root"/tools/tests/released/*/; do
  build=released-$(basename "$release")
  cmake -S "$release" -B "$build" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
  cmake --build "$build"
  "$build/library" "${release}stored"
done

# Only the installed suite has this topic, so the programs cannot have used the checkout's.
cp -r "$prefix/share/pirkit/golden/translate" "$prefix/share/pirkit/golden/installed"
"$prefix/bin/pirkit-conformance" --list --filter installed | grep -c '^installed/'
"$prefix/bin/pirkit-conformance" --filter installed
"$prefix/bin/pirkit-regen" --filter installed --check
