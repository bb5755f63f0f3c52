#!/usr/bin/env bash
# Checks the format of every source file, and lints all that ./test.sh compiles.
set -euo pipefail
cd "$(dirname "$0")/.."

git ls-files -z '*.cpp' '*.h' '*.cu' '*.cuh' | xargs -0 clang-format-22 --dry-run --Werror
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
ruff check --quiet .
ruff format --quiet --diff .
git ls-files -z '*.py' ':!tests' ':!python' |
  MYPYPATH=python xargs -0 -r -n 1 mypy --strict --ignore-missing-imports --no-error-summary
mypy --strict --no-error-summary python/depthscope

# Clang cannot read GCC's precompiled headers, and without them it finds a missing include.
mkdir -p build/lint
jq 'map(select(.file | test("/build/embedded/|cmake_pch") | not) |
        .command |= gsub(" -Winvalid-pch| -include [^ ]*cmake_pch.hxx"; ""))' \
  build/compile_commands.json >build/lint/compile_commands.json

# Largest first, so that no core is left with a long file at the end.
# Clang lacks some of the warnings that GCC is given, and finds deprecations inside its library.
jq -r '.[].file' build/lint/compile_commands.json | sort -u |
  xargs -d '\n' grep -c '^#include' | sort -t : -k 2 -n -r | cut -d : -f 1 |
  xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy-22 -p build/lint --quiet --config-file=.clang-tidy \
    --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-deprecated-declarations 2>&1 |
  sed '/warnings\? generated\.$/d'
