#!/bin/bash
# Evaluates the shipped model on the test patient, with lesions as in screening and then with the difficult kinds, and on
# phantoms, which have tagged fluid. The tables are printed; the JSON and the plots go to build/evaluation.
# Further options go to `ctc-cad evaluate`: with `--seed N`, the implants are fresh ones.
set -euo pipefail
# shellcheck source=Resources/model-config.sh
source "$(dirname "$0")/model-config.sh"

test_patient=("$data/a-supine" --labels "$root/Resources/test-labels.csv")
difficult=(--lesions 24 --decoys 10
  --kinds 'draped:56,carpet:12,longstalked:17,polypoidmass:5,semiannularmass:5,annularmass:5,gassystool,taggedstool')

# Usage: evaluate_set NAME OPTION...
evaluate_set() {
  echo "== $1"
  "$ctc_cad" evaluate --cache "$root/build/model-cache" --seed 5000 --output "$root/build/evaluation/$1" "${@:2}"
}

evaluate_set screening "${test_patient[@]}" --rounds 15 --lesions 40 "$@"
evaluate_set difficult "${test_patient[@]}" --rounds 26 "${difficult[@]}" "$@"
evaluate_set obstructing "${test_patient[@]}" --rounds 7 --lesions 3 --kinds obstructingmass "$@"
evaluate_set phantoms --phantoms 6 "${difficult[@]}" "$@"
