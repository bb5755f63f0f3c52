#!/bin/bash
# Builds and runs depthscope on systems other than this one, which must be Debian 12 on x86-64.
# It needs root for debootstrap and chroot, and keeps its roots and builds in build-systems/.
# usage: check-systems.sh [debian13] [gcc11] [aarch64] [cuda12] [archive]      default all
# With DEPTHSCOPE_DATA set, the window plays its `sofa` in place of the demo.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
systems=$PWD/build-systems
recording=${DEPTHSCOPE_DATA:+/data/sofa}

# make_root NAME SUITE: a bare system, unless that is already there.
make_root() {
  [[ -d $systems/$1 ]] && return
  if [[ ! -d $systems/$2 ]]; then
    debootstrap --variant=minbase "$2" "$systems/$2.part" >"$systems/$2.log"
    cp /etc/hosts "$systems/$2.part/etc/"
    mv "$systems/$2.part" "$systems/$2"
  fi
  cp -a "$systems/$2" "$systems/$1"
}

copy_source() {
  git ls-files -z | rsync -rlpc --from0 --files-from=- . "$systems/$1/depthscope"
}

# inside NAME SCRIPT: its mounts end with it. It sees the X sockets of this system.
inside() {
  # shellcheck disable=SC2016
  unshare --mount bash -ec '
    mkdir -p "$0"/{data,tmp/.X11-unix} /tmp/.X11-unix
    mount -t proc proc "$0/proc"
    mount --rbind /dev "$0/dev"
    mount --bind /tmp/.X11-unix "$0/tmp/.X11-unix"
    if [[ $2 ]]; then mount --bind -o ro "$2" "$0/data"; fi
    exec chroot "$0" env -i HOME=/root PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 DISPLAY="${DISPLAY:-}" \
      DEBIAN_FRONTEND=noninteractive ${2:+DEPTHSCOPE_DATA=/data} bash -euo pipefail -c "$1"
  ' "$systems/$1" "$2" "${DEPTHSCOPE_DATA:-}"
}

# plays NAME COMMAND: the window shows 60 frames, and build-systems/NAME.png is its picture.
plays() (
  coproc Xvfb -displayfd 1 -screen 0 1280x720x24 -nolisten tcp -ac 2>/dev/null
  trap 'kill "$COPROC_PID"' EXIT
  read -r number <&"${COPROC[0]}"
  export DISPLAY=:$number
  report=$systems/$1/tmp/report
  rm -f "$report"
  inside "$1" "echo \$\$ >/tmp/pid; DEPTHSCOPE_UI_REPORT=/tmp/report exec $2 $recording" &
  until awk '$1 == "delivered" && $2 >= 60 {found = 1} END {exit !found}' "$report" 2>/dev/null; do
    kill -0 $!
    sleep 1
  done
  /usr/bin/python3 -c 'import sys; from PIL import ImageGrab; ImageGrab.grab().save(sys.argv[1])' \
    "$systems/$1.png"
  grep -E '^(source|path|fps)\s' "$report"
  kill "$(cat "$systems/$1/tmp/pid")"
)

# Both commands of the README.
check_debian13() {
  make_root debian13 trixie
  copy_source debian13
  inside debian13 '/depthscope/run.sh doctor'
  plays debian13 /depthscope/run.sh
  inside debian13 /depthscope/test.sh
}

check_gcc11() {
  cmake --preset headless -B "$systems/gcc11" -DCMAKE_CXX_COMPILER=g++-11 \
    -DCMAKE_CUDA_HOST_COMPILER=g++-11 -DDEPTHSCOPE_TESTS=ON -DDEPTHSCOPE_WERROR=ON
  cmake --build "$systems/gcc11" --target depthscope depthscope_engine_api {core,cpu,pass}_tests
  ctest --test-dir "$systems/gcc11" -j "$(nproc)" --output-on-failure -R '^(core|cpu|pass|command)_tests'
  if ldd "$systems/gcc11/bin/depthscope" | grep -E 'glfw|X11'; then return 1; fi
}

# The whole program, and the passes against their references and the digests of x86-64. The first
# processor has SVE, and the second is a plain ARMv8.
check_aarch64() {
  make_root aarch64 bookworm
  copy_source aarch64
  # shellcheck disable=SC2016
  inside aarch64 '
    cd /depthscope
    dpkg --add-architecture arm64
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends cmake ninja-build g++-aarch64-linux-gnu glslc \
      qemu-user fonts-inter nlohmann-json3-dev python3 \
      {pkg-config,libfastrtps-dev,libgmock-dev,libvulkan1}:arm64 $(sed -n -E "/^(lib|cyclonedds)/s/$/:arm64/p" scripts/packages/build-*.txt |
        sed -E "s/(cli11|glm|volk|plugin-1)(-dev|-cairo):arm64/\1\2/") >/dev/null
    cmake -S . -B build -G Ninja --toolchain cmake/aarch64.cmake -DCMAKE_UNITY_BUILD=ON \
      -DDEPTHSCOPE_TESTS=ON -DDEPTHSCOPE_WERROR=ON
    cmake --build build --target depthscope {cpu,pass}_tests
    QEMU_CPU=cortex-a72 ctest --test-dir build -j "$(nproc)" --output-on-failure -R "^(cpu|pass)_tests"
    QEMU_CPU=max,sve256=on qemu-aarch64 build/tests/bin/cpu_tests --gtest_filter="Digests.*"
    qemu-aarch64 -cpu cortex-a72 build/bin/depthscope bench demo:64x48 --preset cutout'
}

# conda-forge's CUDA of this version, in build-systems/.
fetch_cuda() {
  [[ -d $systems/cuda-$1 ]] || micromamba create -y -q -p "$systems/cuda-$1" -c conda-forge \
    "cuda-version=$1" cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static >&2
  echo "$systems/cuda-$1/bin/nvcc"
}

# The oldest toolkit that is claimed, for every card that it knows.
check_cuda12() {
  CUDACXX=$(fetch_cuda 12.0) cmake --preset release -B "$systems/cuda12" -DDEPTHSCOPE_WERROR=ON
  cmake --build "$systems/cuda12" --target depthscope_{cuda,cuda_kernels,baseline}
}

# First with nothing added, and then the window with only graphics drivers.
check_archive() {
  CUDACXX=$(fetch_cuda 12.9) scripts/make-archive.sh "$systems/archive.tar.gz"
  for suite in bookworm trixie; do
    rm -rf "$systems/archive-$suite"
    make_root "archive-$suite" "$suite"
    mkdir "$systems/archive-$suite/any folder"
    tar -xf "$systems/archive.tar.gz" -C "$systems/archive-$suite/any folder"
    program="'/any folder/depthscope/bin/depthscope'"
    inside "archive-$suite" "
      $program process ${recording:-demo} --frames 0:3 --preset clean -o /tmp/out
      apt-get install -y -qq --no-install-recommends mesa-vulkan-drivers >/dev/null
      $program doctor"
    plays "archive-$suite" "$program"
  done
  diff -r "$systems"/archive-{bookworm,trixie}/tmp/out
}

(($# > 0)) || set -- debian13 gcc11 aarch64 cuda12 archive
for name in "$@"; do
  declare -F "check_$name" >/dev/null || { echo "There is no check '$name'" >&2 && exit 2; }
done
scripts/install-packages.sh build test systems
mkdir -p "$systems"
for name in "$@"; do
  printf '\n== %s (%d s in)\n' "$name" "$SECONDS"
  "check_$name"
done
echo "Passed: $*"
