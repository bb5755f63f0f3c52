#!/usr/bin/env bash
# Times every pass beside its peers, and prints the table of docs/performance.md.
# usage: bench/run.sh [SOURCE]    a recording whose colour is registered to its depth; default demo
set -euo pipefail
root=$(dirname "$(readlink -f "$0")")/..
"$root/scripts/install-packages.sh" build test
"$root/scripts/build.sh" pass_bench -DDEPTHSCOPE_TESTS=ON
"$root/build/bin/pass_bench" "${1:-demo}" >"$root/build/passes.csv"
"$root/bench/passes/report.py" "$root/build/passes.csv" "$root/build/speed.svg"
echo "Every time is in build/passes.csv, and the plot is build/speed.svg" >&2
