#!/usr/bin/env bash
# Installs what is missing, builds what has changed, and runs depthscope with these arguments.
set -euo pipefail
root=$(dirname "$(readlink -f "$0")")
"$root/scripts/install-packages.sh" build
"$root/scripts/build.sh" depthscope
exec "$root/build/bin/depthscope" "$@"
