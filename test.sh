#!/usr/bin/env bash
# Installs what is missing, builds everything with warnings as errors, and runs every test.
# Arguments go to ctest: ./test.sh -R cpu
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")"
scripts/install-packages.sh build test
scripts/build.sh all -DDEPTHSCOPE_TESTS=ON -DDEPTHSCOPE_WERROR=ON
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
