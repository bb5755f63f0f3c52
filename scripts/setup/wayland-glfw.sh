#!/bin/bash
# Unpacks the Wayland build of GLFW for tests/wayland. Debian 12 has it as a package that cannot be
# installed beside the X11 one; from GLFW 3.4 on, one build serves both.
set -euo pipefail
folder=${XDG_CACHE_HOME:-$HOME/.cache}/depthscope/peers/glfw-wayland
if [[ -d $folder/usr ]] || ! pkg-config --max-version=3.3.99 glfw3; then exit 0; fi
mkdir -p "$folder"
cd "$folder"
apt-get download -qq libglfw3-wayland
dpkg --extract libglfw3-wayland_*.deb .
