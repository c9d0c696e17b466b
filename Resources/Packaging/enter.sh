#!/usr/bin/env bash
# Becomes a command inside a Debian tree, as a container would run it. Of this machine's files it sees only $TMPDIR.
# Usage: enter.sh ROOT USER COMMAND...
set -euo pipefail
# shellcheck disable=SC2016
exec unshare --mount bash -euc '
    mount -t proc proc "$1/proc"
    mount --rbind /dev "$1/dev"
    mount --mkdir --bind "$TMPDIR" "$1$TMPDIR"
    exec env -i PATH=/usr/sbin:/usr/bin chroot --userspec="$2" "$1" "${@:3}"' enter "$@"
