#!/bin/bash
# Rebuilds the shipped model from the scans in CTC_TEST_DATA. Further options go to `ctc-cad train`.
set -euo pipefail
# shellcheck source=Resources/model-config.sh
source "$(dirname "$0")/model-config.sh"

"$ctc_cad" train "${cohort[@]}" "${augmentation_config[@]/#/--}" --wall-rounds 40 --name default --output "$root/Resources/default.model" "$@"
