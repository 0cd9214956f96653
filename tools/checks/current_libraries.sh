#!/usr/bin/env bash
# Builds and installs with conda-forge's compiler and libraries, which are years newer than Debian's,
# and runs the tests. Run it from the repository's root with $WORK and $CACHE set as for a CI step.
set -euo pipefail

if ! command -v micromamba >/dev/null; then
  echo "Skipped, as micromamba is not installed."
  exit
fi
packages=(gxx_linux-64=16 libprotobuf=7 libabseil yaml-cpp zlib eigen fmt=12 simdjson=4 cli11=2 gtest=1)
libraries=$CACHE/conda-$(cksum <<<"${packages[*]}" | cut -d' ' -f1)
if [[ ! -f $libraries/complete ]]; then
  micromamba create --quiet --yes --prefix "$libraries" --channel conda-forge "${packages[@]}"
  touch "$libraries/complete"
fi

# Without optimisation, to save time.
cmake --preset release -B "$WORK/build" -DCMAKE_BUILD_TYPE=None -DPIRKIT_WERROR=ON \
  -DPIRKIT_BENCHMARKS=OFF -DCMAKE_PREFIX_PATH="$libraries" \
  -DCMAKE_CXX_COMPILER="$(echo "$libraries"/bin/*-conda-linux-gnu-c++)" >/dev/null
cmake --build "$WORK/build" -j 1 -- -k 0 | { grep -v '^\[' || true; }
ctest --test-dir "$WORK/build" --output-on-failure | { grep -vE '^ +Start |Passed +[0-9.]+ sec' || true; }
cmake --install "$WORK/build" --prefix "$WORK/prefix" >/dev/null

ldd "$WORK/prefix/bin/pirkit" | grep -F "$libraries/lib/libprotobuf"
"$WORK/prefix/bin/pirkit-conformance" | tail -n 1
