#!/usr/bin/env bash
# Writes the man page from the engine's own help, so that the two cannot differ.
# Usage: manual.sh CTC_CAD OUTPUT.gz
set -euo pipefail
export LC_ALL=C
engine=$1

# Turns a subcommand's help into roff: the usage in bold, each option a tagged paragraph, the example a display.
format_section() {
    echo ".SS $1"
    "$engine" "$1" --help | sed -E '
        /^(Usage:|Help Options:|Application Options:|  -h, --help .*|)$/d
        s/\\/\\e/g
        s/\[OPTION[^]]*\]/[OPTION...]/
        2s/^ +(.*)/.B \1\n.PP/
        s/^  (--[^ ]+) +/.TP\n.B \1\n/
        s/^Example:$/.PP\n&/
        s/^ +(ctc-cad .*)/.IP\n.EX\n\1\n.EE/
        s/-/\\-/g'
}

{
    cat <<END
.TH CTC-CAD 1 "" "$("$engine" --version)" "Orthanc CTC"
.SH NAME
ctc-cad \\- find and measure polyps in CT colonography
.SH SYNOPSIS
.B ctc\\-cad
.I COMMAND
.RI [ OPTION ...]
.br
.B ctc\\-cad \\-\\-help
|
.B \\-\\-version
.SH DESCRIPTION
The engine of the Orthanc CTC plugin, which also works alone. It searches directories recursively for DICOM files, and
never changes them. Points are in patient millimetres (LPS).
.PP
This is research software, not a certified medical device.
.SH COMMANDS
END
    for command in $("$engine" --help | sed -nE '/^Commands:/,/^$/s/^  ([a-z-]+) .*/\1/p'); do
        format_section "$command"
    done
    cat <<END
.SH EXIT STATUS
.IP 0
Success: every series was analysed or skipped.
.IP 1
A series failed, no DICOM was found, or output could not be written.
.IP 2
Wrong usage.
.IP 3
Memory is exhausted.
.SH ENVIRONMENT
.IP OMP_NUM_THREADS
The number of threads. By default, the CPUs that the machine or container allows.
.SH SEE ALSO
.BR Orthanc (1),
and the manual in
.IR share/doc/orthanc\\-ctc .
END
} | gzip --no-name --best >"$2"
