#!/bin/bash
# Builds the wheel that carries its libraries. Run it on Debian 12, in a virtual environment that
# has auditwheel, patchelf, pybind11, scikit-build-core and wheel.
# usage: make-wheel.sh [PIP_OPTION...]
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
scripts/install-packages.sh build wheel
work=$PWD/build-wheel

staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
pip wheel . --no-deps --no-build-isolation --wheel-dir "$staging/plain" \
  --config-settings=build-dir="$work" "$@"
# It renames the libraries, so that they cannot clash with those of OpenCV or PyTorch.
auditwheel repair --wheel-dir "$staging/repaired" "$staging"/plain/*.whl
wheel unpack --dest "$staging/tree" "$staging"/repaired/*.whl
tree=$(echo "$staging"/tree/*)
libraries=$tree/depthscope.libs
licences=$(echo "$tree"/*.dist-info)/licenses/third-party
scripts/copy-libraries.sh "$work"/python/depthscope/_native.*.so "$staging/all" "$licences"
cmake --install "$work" --component notices --prefix "$staging/notices" >/dev/null
cp "$staging"/notices/share/doc/depthscope/third-party/* "$licences"

# It leaves some of them with a search path of Debian's, where their own needs are not.
patchelf --set-rpath "\$ORIGIN" "$libraries"/*

# Graphics drivers need the machine's own X libraries. Ours are for a server that has none.
if compgen -G "$libraries/libglfw*" >/dev/null; then
  mkdir "$libraries/x11"
  cp "$staging"/all/lib{X*,xcb,bsd,md}.so.* "$libraries/x11"
  patchelf --set-rpath "\$ORIGIN" "$libraries"/x11/*
  patchelf --set-rpath "/usr/lib/$(uname -m)-linux-gnu:/usr/lib64:\$ORIGIN/x11" "$libraries"/libglfw*
fi
if ldd "$tree"/depthscope/_native.*.so | grep "not found"; then exit 1; fi
wheel pack --dest-dir "$work" "$tree"
