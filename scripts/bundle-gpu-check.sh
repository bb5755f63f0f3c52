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
mkdir -p "$bundle/lib" "$bundle/licences"
strip -o "$bundle/gpu-check" "$program"

# The C and C++ runtimes stay the machine's own, because its graphics drivers load them too.
ldd "$program" | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so/ {print $3}' |
  while read -r library; do
    cp -L "$library" "$bundle/lib/"
    package=$(dpkg -S "*/$(basename "$library")" | cut -d: -f1 | head -1)
    cp -L "/usr/share/doc/$package/copyright" "$bundle/licences/$package"
  done

tar -czf "$archive" -C "$staging" gpu-check
echo "$archive: $(du -h "$archive" | cut -f1), $(du -sh "$bundle" | cut -f1) unpacked"
