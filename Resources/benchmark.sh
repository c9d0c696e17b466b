#!/usr/bin/env bash
# Measures the speed of every interface, and prints a table. Docs/performance.md describes the options.
# Usage: Resources/benchmark.sh [--python FILE] [--baseline FILE] [--reference DIR] [--scans DIR] [--repeats N] [GROUP...]
set -euo pipefail
[[ -z ${CTC_TEST_DATA:-} ]] || CTC_TEST_DATA=$(realpath -m -- "$CTC_TEST_DATA")
root=$(cd "$(dirname "$0")/.." && pwd)

(
    cd "$root"
    Resources/install.sh benchmark
    cmake --preset check
    cmake --build --preset check --parallel "$(nproc)" --target ctc-cad OrthancCtc benchmark-candidates
) >&2
exec node "$root/UnitTests/Benchmarks/main.mjs" "$@"
