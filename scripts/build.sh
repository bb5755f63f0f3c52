#!/usr/bin/env bash
# Builds a target into build/. It shows its progress, is silent when there is nothing to do, and
# leaves standard input and output alone.
# usage: build.sh TARGET [CMAKE_OPTION...]
set -euo pipefail
cd "$(dirname "$0")/.."
exec >&2 </dev/null
target=$1
shift

if [[ ! -f build/build.ninja ]]; then
  cmake -S . -B build -G Ninja -DCMAKE_UNITY_BUILD=ON "$@"
elif (($# > 0)); then
  cmake -S . -B build --log-level=WARNING "$@"
fi
if [[ -t 2 && ! -f build/bin/depthscope ]]; then
  exec cmake --build build --target "$target"
fi
# Away from a terminal Ninja prints a line for each step, and one when it has nothing to do.
cmake --build build --target "$target" |
  sed -u -E '/^ninja: no work to do|Re-checking globbed directories/d'
