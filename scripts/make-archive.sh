#!/bin/bash
# Builds the archive that runs from wherever it is unpacked, on Debian 12, Ubuntu 22.04 and later.
# Run it on Debian 12. With CUDACXX naming the nvcc of CUDA 12.8 or 12.9, it serves the most cards.
# usage: make-archive.sh [ARCHIVE]
set -euo pipefail
root=$(dirname "$(readlink -f "$0")")/..
archive=$(readlink -m "${1:-$root/build-release/depthscope-linux-$(uname -m).tar.gz}")
cd "$root"
scripts/install-packages.sh build archive
cmake --preset release -DCMAKE_INSTALL_LIBDIR=lib
cmake --build --preset release

staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
tree=$staging/depthscope
cmake --install build-release --prefix "$tree" --strip >/dev/null
scripts/copy-libraries.sh "$tree/bin/depthscope" "$tree/lib" "$tree/share/doc/depthscope/third-party"

# Graphics drivers need the machine's own X libraries. Ours are for a server that has none.
mkdir "$tree/lib/x11"
mv "$tree"/lib/lib{X*,xcb,bsd,md}.so.* "$tree/lib/x11"
system=/usr/lib/$(uname -m)-linux-gnu:/usr/lib64
find "$tree/lib" -type f -name '*.so*' -exec patchelf --set-rpath "\$ORIGIN" {} \;
patchelf --set-rpath "$system:\$ORIGIN/x11" "$tree"/lib/libglfw.so.*
patchelf --set-rpath "\$ORIGIN/../lib" "$tree/bin/depthscope"

# Ubuntu 22.04's.
for newest in GLIBC_2.35 GLIBCXX_3.4.30 CXXABI_1.3.13; do
  needed=$(find "$tree/bin" "$tree/lib" -type f \( -name '*.so*' -o -name depthscope \) \
    -exec objdump -p {} + | grep -oE "${newest%_*}_[0-9.]+" | sort -V | tail -1)
  echo "The newest symbol needed is of $needed"
  if ! printf '%s\n' "$needed" "$newest" | sort -V -C; then
    echo "That is past $newest; build on Debian 12" >&2
    exit 1
  fi
done

tar -czf "$archive" --owner=0 --group=0 -C "$staging" depthscope
echo "$archive: $(du -h "$archive" | cut -f1)"
