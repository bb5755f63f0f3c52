#!/bin/bash
# Packs gpu-check with the libraries that a machine may lack.
# Usage: scripts/bundle-gpu-check.sh [BUILD_FOLDER [ARCHIVE]]
set -euo pipefail
build=${1:-build}
archive=${2:-$build/gpu-check.tar.gz}
program=$build/bin/gpu-check
if [ ! -x "$program" ]; then
  echo "$program is missing; with nvcc installed, run ./test.sh to build it" >&2
  exit 1
fi

staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
bundle=$staging/gpu-check
"$(dirname "$0")/copy-libraries.sh" "$program" "$bundle/lib" "$bundle/licences"
strip -o "$bundle/gpu-check" "$program"

tar -czf "$archive" -C "$staging" gpu-check
echo "$archive: $(du -h "$archive" | cut -f1), $(du -sh "$bundle" | cut -f1) unpacked"
