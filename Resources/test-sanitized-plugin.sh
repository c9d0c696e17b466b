#!/usr/bin/env bash
# Runs the integration tests against a plugin that is built with a sanitizer, and fails on any report.
# The presets "release" (or "check") and PRESET must be built.
# Usage: Resources/test-sanitized-plugin.sh sanitize|threads [TEST_FILE...]     (default: all that start Orthanc)
set -euo pipefail
cd "$(dirname "$0")/.."

preset=${1:-}
case $preset in
sanitize) runtime=libasan.so ;;
threads) runtime=libtsan.so ;;
*)
    echo "Usage: $0 sanitize|threads [TEST_FILE...]" >&2
    exit 2
    ;;
esac
shift
test_files=("$@")
(($# > 0)) || mapfile -t test_files < <(grep --files-with-matches 'Orthanc\.' UnitTests/Integration/*.test.mjs)

# The plugin gets the release engine: a sanitizer's shadow memory would exceed the engine's memory limit.
directory=$PWD/build/$preset/integration
rm -rf "$directory"
install -D -t "$directory/lib" "build/$preset/lib/libOrthancCtc.so"
mkdir "$directory/bin" "$directory/reports"
ln -s "$PWD/build/release/bin/ctc-cad" "$directory/bin/"

# An empty library that initializes the runtime first. Initialized inside another library's newlocale, it deadlocks.
echo 'int unused;' | "${CC:-cc}" -shared -fPIC -fsanitize="$([[ $preset == threads ]] && echo thread || echo address)" \
    -Wl,-z,initfirst -x c - -o "$directory/first.so"

# Orthanc is not instrumented, so its loader preloads the runtime; LD_PRELOAD would reach the engine too.
loader=$(readelf --string-dump=.interp /usr/sbin/Orthanc | grep -o '/.*')
log_option="log_path=\"$directory/reports/report\""
cat >"$directory/orthanc" <<END
#!/bin/sh
export G_SLICE=always-malloc
export ASAN_OPTIONS='$log_option' UBSAN_OPTIONS='$log_option print_stacktrace=1'
export TSAN_OPTIONS='$log_option exitcode=0 suppressions="$PWD/UnitTests/Long/races.supp"'
exec $loader --preload '$("${CC:-cc}" -print-file-name=$runtime):$directory/first.so' /usr/sbin/Orthanc "\$@"
END
chmod +x "$directory/orthanc"

status=0
CTC_SANITIZED=1 CTC_ORTHANC=$directory/orthanc CTC_PLUGIN_FILE=$directory/lib/libOrthancCtc.so OMP_WAIT_POLICY=passive \
    node --test --test-concurrency=2 --test-reporter=spec "${test_files[@]}" || status=$?
if grep --recursive --extended-regexp 'SUMMARY|runtime error' "$directory/reports"; then
    echo "The sanitizer's reports are in $directory/reports" >&2
    exit 1
fi
exit "$status"
