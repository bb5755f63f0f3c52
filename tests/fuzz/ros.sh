#!/bin/bash
# Runs libFuzzer on the ROS containers and on what standard input carries.
#   tests/fuzz/ros.sh BUILD [SECONDS]
# BUILD has ros_damage built. Needs clang-22 and libclang-rt-22-dev. Findings land in BUILD/fuzz-ros.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$1")
out=$build/fuzz-ros
mkdir -p "$out/corpus"

read -ra libraries < <(pkg-config --libs OpenEXR spng libturbojpeg libdeflate yaml-cpp fmt tbb \
  tomlplusplus libzstd liblz4 sqlite3)
# Compiled as one file, whose symbols take the place of the library's.
if [[ ! $out/fuzzer -nt $build/io/libdepthscope_io.a ]]; then
  printf '#include "%s"\n' "$root"/io/ros/*.cpp "$root"/tests/fuzz/ros_fuzzer.cpp \
    "$root"/io/live/{feed,mcap_stream,pipe,raw_frames,topic_assembler}.cpp \
    "$root"/tests/support/scratch_folder.cpp |
    clang++-22 -std=c++20 -O1 -g1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
      -I"$root" -x c++ - -x none -Wl,--allow-multiple-definition "$build/io/libdepthscope_io.a" \
      "$build/core/libdepthscope_core.a" "${libraries[@]}" -lbz2 -o "$out/fuzzer"
fi

cp "$root/tests/ros/version_1.mcap" "$out/corpus/"
PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$root/tests/support \
  /usr/bin/python3 "$root/tests/ros/test_damage.py" "$out/corpus"
"$out/fuzzer" "$out/corpus" -max_total_time="${2:-600}" -timeout=20 -rss_limit_mb=4096 \
  -artifact_prefix="$out/"
