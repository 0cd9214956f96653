# The release workflow and the shell scripts pass their linters.
if ! command -v micromamba >/dev/null; then
  echo "Skipped, as micromamba is not installed."
  exit
fi
packages=(actionlint=1.7 shellcheck=0.11)
linters=$CACHE/conda-$(cksum <<<"${packages[*]}" | cut -d' ' -f1)
if [[ ! -f $linters/complete ]]; then
  micromamba create --quiet --yes --prefix "$linters" --channel conda-forge "${packages[@]}"
  touch "$linters/complete"
fi
PATH=$linters/bin:$PATH
actionlint .github/workflows/*.yml
{ git grep -lE '^#!/usr/bin/env bash'; git ls-files '*.sh'; } | sort -u |
  xargs shellcheck --shell bash --severity warning
