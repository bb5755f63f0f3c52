#!/usr/bin/env bash
# Builds a target into build/. It is silent when there is nothing to do, and leaves standard
# input and output alone.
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
# Without a terminal Ninja prints a line for every step.
if [[ -f build/bin/depthscope || ! -t 2 ]]; then
  cmake --build build --target "$target" -- --quiet | sed '/^ninja: no work to do/d'
else
  cmake --build build --target "$target"
fi
