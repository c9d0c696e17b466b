#!/usr/bin/env bash
# In a fresh clone of the last commit, runs the demo and builds the packages. Then tests those in bare Debian trees from
# this machine's mirror, where nothing else is installed. It needs root, and takes some ten minutes and 3 GB.
# Usage: Resources/test-packages.sh [SUITE...]     (for the archive, beside this machine's own; default: stable sid)
set -euo pipefail
cd "$(dirname "$0")/.."
((EUID == 0)) || {
    echo "$0 needs root, to enter the Debian trees" >&2
    exit 1
}
(($# > 0)) || set -- stable sid

Resources/install.sh test-packages
work=$(mktemp -d -t ctc-packages-XXXXXX)
trap 'rm -rf --one-file-system "$work"' EXIT
chmod 755 "$work"
mkdir -m 1777 "$work/trees" "$work/tmp"

git clone --quiet "file://$PWD" "$work/clone"
"$work/clone/Resources/demo.sh" --exit | tee "$work/demo.log"
grep -q ' Sessile ' "$work/demo.log"
"$work/clone/Resources/package.sh"

host_suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
for suite in $(printf '%s\n' "$host_suite" "$@" | sort -u); do
    echo "Installing Orthanc from $suite"
    Resources/Packaging/bootstrap.sh "$suite" "$work/trees/$suite" --variant=apt --dpkgopt=force-unsafe-io \
        --include=orthanc,orthanc-gdcm,orthanc-dicomweb,orthanc-postgresql
done
TMPDIR=$work/tmp CTC_TREES=$work/trees CTC_OWN_SUITE=$host_suite \
    node --test --test-reporter=spec "$work/clone/UnitTests/Long/packages.test.mjs"
