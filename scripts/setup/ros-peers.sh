#!/bin/bash
# Installs what the ROS and live tests talk to: npm's MCAP and Foxglove packages, and conda-forge's
# librealsense. Tests that need one of them are skipped where it is absent.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
peers=${XDG_CACHE_HOME:-$HOME/.cache}/depthscope/peers
mkdir -p "$peers"

if ! command -v npm >/dev/null; then
  echo "npm is not installed, so the tests of ROS 2 formats and ws:// will be skipped" >&2
elif ! cmp -s "$root/tests/ros/peers/package.json" "$peers/installed.json"; then
  cp "$root/tests/ros/peers/package.json" "$peers/"
  npm install --prefix "$peers" --ignore-scripts --no-audit --no-fund --no-package-lock
  cp "$peers/package.json" "$peers/installed.json"
fi

if ! command -v micromamba >/dev/null; then
  echo "micromamba is not installed, so realsense: will not be tested" >&2
elif [ ! -e "$peers/realsense/lib/librealsense2.so" ]; then
  micromamba create -y -q -p "$peers/realsense" -c conda-forge 'librealsense=2.56.5=*cpu'
fi
