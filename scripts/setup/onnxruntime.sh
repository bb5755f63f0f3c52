#!/bin/bash
# Installs ONNX Runtime for the network pass, for this user: Microsoft's build for the CPU, out of
# its npm package. Tests that need it are skipped where it is absent.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
folder=${XDG_DATA_HOME:-$HOME/.local/share}/depthscope
library=libonnxruntime.so.1
version=1.22.0

case $(uname -m) in
  x86_64) processor=x64 digest=08cf3bf4218f0e816c2a534e960d85221274cb319569bdf1136b29da7065b015 ;;
  aarch64) processor=arm64 digest=0afd69a0ae38c5099fd0e8604dda398ac43dee67cd9c6394b5142b19e82528de ;;
  *)
    echo "Microsoft builds no ONNX Runtime for $(uname -m), so the network pass needs one of your own" >&2
    exit 0
    ;;
esac

is_whole() { sha256sum --status --check <<<"$digest  $1" 2>/dev/null; }

if ! is_whole "$folder/$library"; then
  command -v npm >/dev/null || "$root/scripts/install-packages.sh" onnxruntime
  mkdir -p "$folder"
  scratch=$(mktemp -d -p "$folder")
  trap 'rm -rf "$scratch"' EXIT
  (cd "$scratch" && npm pack --loglevel=error "onnxruntime-node@$version" >/dev/null)
  tar -xzOf "$scratch"/*.tgz "package/bin/napi-v6/linux/$processor/$library" >"$scratch/$library"
  if ! is_whole "$scratch/$library"; then
    echo "onnxruntime-node $version does not hold the library that it should; check npm's registry setting" >&2
    exit 1
  fi
  mv "$scratch/$library" "$folder/"
  echo "Installed ONNX Runtime $version in $folder" >&2
fi

# What is built in build/ looks here too, and so finds it under any HOME.
mkdir -p "$root/build/onnxruntime"
ln -sf "$folder/$library" "$root/build/onnxruntime/"
