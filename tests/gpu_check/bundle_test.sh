#!/bin/bash
# The bundle is small, runs from anywhere on its own libraries, and fails clearly with no GPU.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
"$(dirname "$0")/../../scripts/bundle-gpu-check.sh" "$1" "$folder/bundle.tar.gz"
mkdir "$folder/some place"
cd "$folder/some place"
tar -xf ../bundle.tar.gz

set -x
test "$(du -sm gpu-check | cut -f1)" -lt 40
ldd gpu-check/gpu-check | grep 'libfmt.*some place'
gpu-check/gpu-check --work | grep 'a frame .* launches'
status=0
CUDA_VISIBLE_DEVICES=-1 gpu-check/gpu-check || status=$?
test "$status" -eq 1
grep 'a GPU can be used *FAILED' gpu-check-report.txt
