#!/usr/bin/env bash
# Writes the manual page from the program's own help.
# usage: make-man-page.sh PROGRAM OUT.gz
set -euo pipefail
program=$1

verbatim() {
  echo .nf
  "$program" "$@" --help | sed -e 's/\\/\\e/g; s/-/\\-/g; s/^/\\\&/' -e "s|$program|depthscope|"
  echo .fi
}

{
  echo ".TH DEPTHSCOPE 1 \"\" \"$("$program" --version)\""
  echo '.SH NAME'
  echo 'depthscope \- view, tune and process RGB-D streams'
  echo '.SH THE WINDOW'
  verbatim
  for command in $("$program" --help | sed -n '/^Subcommands:/,$ s/^  \([a-z]\+\) .*/\1/p'); do
    echo ".SH ${command^^}"
    verbatim "$command"
  done
  echo '.SH EXIT STATUS'
  echo '0 when done, 1 for bad input or a failed run, and 2 for wrong usage.'
  echo '.SH SEE ALSO'
  echo 'The manual, in share/doc/depthscope under the installation prefix.'
} | gzip -9n >"$2"
