#!/usr/bin/env bash
# Creates a Debian tree from this machine's mirror, with this machine's apt settings for reaching it.
# Usage: bootstrap.sh SUITE DIRECTORY [MMDEBSTRAP_OPTION...]
set -euo pipefail

# shellcheck disable=SC2016
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
mapfile -t apt_options < <(apt-config dump | sed -nE 's/^Acquire::(https?::|Check-)/--aptopt=&/p')
exec mmdebstrap --quiet "${apt_options[@]}" "${@:3}" "$1" "$2" "deb $mirror $1 main"
