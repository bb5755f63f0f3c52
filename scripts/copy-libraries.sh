#!/bin/bash
# Copies the shared libraries that a program needs, and their licences.
# usage: copy-libraries.sh PROGRAM LIBRARY_FOLDER LICENCE_FOLDER
set -euo pipefail
mkdir -p "$2" "$3"

# The C and C++ runtimes stay the machine's own, because its graphics drivers load them too.
ldd "$1" | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so/ {print $3}' |
  while read -r library; do
    cp -L "$library" "$2/"
    package=$(dpkg -S "*/$(basename "$library")" | sed -n '1s/:.*//p')
    cp -L "/usr/share/doc/$package/copyright" "$3/$package"
  done
