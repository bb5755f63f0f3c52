#!/bin/bash
# Runs libFuzzer on each image, folder, description and video reader.
#   tests/fuzz/readers.sh BUILD [SECONDS_EACH [PATTERN]]
# BUILD has io_tests built. Needs clang-22 and libclang-rt-22-dev. Findings land in BUILD/fuzz.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$1")
seconds=${2:-600}
pattern=${3:-.}
out=$build/fuzz
mkdir -p "$out"

read -ra includes < <(pkg-config --cflags OpenEXR libavformat)
read -ra libraries < <(pkg-config --libs OpenEXR spng libturbojpeg libdeflate yaml-cpp fmt tbb \
  tomlplusplus libzstd liblz4 sqlite3)
sanitizers=(-g1 "-fsanitize=fuzzer,address,undefined" -fno-sanitize-recover=all)
# Compiles the files as one. Their symbols take the place of the library's.
compile() {
  printf '#include "%s"\n' "${@:2}" | clang++-22 -std=c++20 -O1 -w "${sanitizers[@]}" -I"$root" \
    "${includes[@]}" -DDEPTHSCOPE_HAS_FFMPEG -DDEPTHSCOPE_HAS_OPENEXR -x c++ -c - -o "$out/$1.o"
}
if [[ ! $out/file_fuzzer -nt $build/io/libdepthscope_io.a ]]; then
  for folder in image video folder; do compile $folder "$root"/io/$folder/*.cpp; done
  compile text "$root"/io/support/{lines,document}.cpp "$root"/tests/fuzz/file_fuzzer.cpp
  compile source "$root"/io/{description,raw_image,recording,rig,pairing}.cpp
  clang++-22 "${sanitizers[@]}" -Wl,--allow-multiple-definition "$out"/*.o \
    "$build/io/libdepthscope_io.a" "$build/core/libdepthscope_core.a" "${libraries[@]}" -lbz2 \
    -o "$out/file_fuzzer"
fi

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
status=0
while read -r file address; do
  name=${file//\//_}
  cp -r "$build/tests/io/samples/." "$scratch"
  mkdir -p "$out/corpus/$name"
  cp "$scratch/$file" "$out/corpus/$name/seed"
  if FUZZ_FILE=$scratch/$file FUZZ_ADDRESS=$scratch/$address "$out/file_fuzzer" "$out/corpus/$name" \
    -max_total_time="$seconds" -timeout=20 -rss_limit_mb=4096 -artifact_prefix="$out/$name-" \
    2>"$out/$name.log"; then
    echo "$file: $(tail -1 "$out/$name.log")"
  else
    echo "$file: FAILED, see $out/$name.log"
    status=1
  fi
done < <(grep -E "$pattern" "$build/tests/io/samples/cases.txt")
exit $status
