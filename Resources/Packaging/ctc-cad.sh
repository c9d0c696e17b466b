#!/bin/sh
# bin/ctc-cad of the relocatable archive: runs the engine with the archive's own fonts.
root=$(dirname "$(readlink -f "$0")")/..
FONTCONFIG_FILE=$root/share/fonts/fonts.conf exec "$root/libexec/ctc-cad" "$@"
