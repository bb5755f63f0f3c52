#!/usr/bin/env bash
# Installs whichever Debian packages of the named lists are missing.
# usage: install-packages.sh LIST...    where "build" means scripts/packages/build*.txt
set -euo pipefail
cd "$(dirname "$0")/packages"

mapfile -t wanted < <(for list in "$@"; do cat "$list"*.txt; done | sort -u)
if ! command -v apt-get >/dev/null; then
  echo "Without apt, these Debian packages' equivalents must be installed by hand: ${wanted[*]}" >&2
  exit 0
fi

mapfile -t missing < <(comm -23 <(printf '%s\n' "${wanted[@]}") \
  <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p' | sort -u))
((${#missing[@]} > 0)) || exit 0

echo "Installing ${missing[*]}" >&2
as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq >&2 </dev/null
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
