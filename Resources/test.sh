#!/usr/bin/env bash
# Installs what is missing, builds, and runs the unit, integration and browser tests.
set -euo pipefail
[[ -z ${CTC_TEST_DATA:-} ]] || CTC_TEST_DATA=$(realpath -m -- "$CTC_TEST_DATA")
cd "$(dirname "$0")/.."
export CTC_TEST_DATA=${CTC_TEST_DATA:-$(realpath -m ../shared/data)}

Resources/install.sh test
cmake --preset check
cmake --build --preset check --parallel "$(nproc)"

[[ -d $CTC_TEST_DATA ]] || echo "The tests on real scans are skipped: CTC_TEST_DATA ($CTC_TEST_DATA) does not exist."
# Tests run side by side, so a thread that waits must leave its core to the others.
export OMP_WAIT_POLICY=passive
ctest --preset check --parallel "$(nproc)"
# Each of these starts an Orthanc, and some a browser: more than two at once gain little and take much memory.
node --test --test-concurrency=2 --test-reporter=spec UnitTests/{Integration,Browser}/*.test.*js
