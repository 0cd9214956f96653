#!/usr/bin/env bash
# Installs the Python package as users do, and tests it alone and beside two releases of Paddle.
# Run it from the repository's root with $WORK, $PADDLE and perhaps $SHARED set as for a CI step.
set -euo pipefail
export PYTHONDONTWRITEBYTECODE=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_QUIET=1
work=$WORK/wheel
rm -rf "$work" build/wheel
mkdir -p "$work/tmp"

python3 -m venv --without-pip "$work/bare"
python3 -m venv "$work/tools"
export PATH=$work/tools/bin:$PATH
pip install 'scikit-build-core>=0.11' 'nanobind>=3.1,<4' auditwheel patchelf
pip install --target "$work/pytest" pytest

# The compiler's name, the flags and the depth of the folder are the release build's, so that ccache
# has most objects.
export CXX=${CXX:-c++}
options=(--no-deps -Cbuild-dir=build/wheel -Ccmake.define.PIRKIT_WERROR=ON)
if command -v ccache > /dev/null; then options+=(-Ccmake.define.CMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
CCACHE_BASEDIR=$PWD pip wheel --no-build-isolation "${options[@]}" -w "$work/built" .
auditwheel repair -w "$work/repaired" "$work"/built/*.whl 2> "$work/auditwheel.log" ||
  { cat "$work/auditwheel.log"; exit 1; }

# tests FOLDER_OF_THE_COMMAND PYTHON ARGUMENT...
tests() { PATH=$1:$PATH PYTHONPATH=$work/pytest${site:+:$site} "$2" -m pytest -q -p no:cacheprovider "${@:3}"; }

echo "The repaired wheel, without Paddle"
pip --python "$work/bare/bin/python" install "$work"/repaired/*.whl
tests "$work/bare/bin" "$work/bare/bin/python"
"$work/bare/bin/pirkit-adapter" paddle --python "$PADDLE/3.3.1/bin/python" < /dev/null | grep '"run"'
if ldd "$work"/bare/lib/*/site-packages/pirkit/_core*.so | grep -E 'protobuf|yaml|absl|fmt|simdjson' |
  grep -v pirkit.libs; then
  echo "the wheel needs these libraries of the system" >&2
  exit 1
fi

pip install --target "$work/site" "$work"/repaired/*.whl
for release in 2.6.2 3.3.1; do
  echo "Beside Paddle $release"
  site=$work/site tests "$work/bare/bin" "$PADDLE/$release/bin/python" -k beside_paddle
done

echo "With NumPy"
site=$work/site tests "$work/bare/bin" "$PADDLE/3.3.1/bin/python" python/tests/test_running.py

for script in tools/tests/released/*/package.py; do
  echo "$script, alone and beside Paddle"
  "$work/bare/bin/python" "$script"
  PYTHONPATH=$work/site "$PADDLE/3.3.1/bin/python" "$script"
done

if [[ -n ${SHARED:-} ]]; then
  echo "The script that introduced the parameter map, with one line changed"
  source=$SHARED/seeds/param_map.txt
  sed -n '/^# tests.py/,/^print(mappings)/{s/^from paddle import pir$/import pirkit as pir/;p}' \
    "$source" > "$work/script.py"
  grep -q pirkit "$work/script.py"
  FLAGS_enable_pir_in_executor=1 PYTHONPATH=$work/site "$PADDLE/2.6.2/bin/python" "$work/script.py" |
    diff - <(sed -n "/^{\$/,/^{'x'/p" "$source")
fi

echo "From a git URL, in an isolated build against the system's libraries"
TMPDIR=$work/tmp CCACHE_BASEDIR=$work/tmp \
  pip install "${options[@]}" --target "$work/from_git" "git+file://$PWD"
site=$work/from_git tests "$work/from_git/bin" "$PADDLE/3.3.1/bin/python" -k 'beside_paddle or command'
