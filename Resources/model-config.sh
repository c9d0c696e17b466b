# shellcheck shell=bash disable=SC2034
# The training data and augmentation options of the shipped model. Sourced by train-model.sh and evaluate-model.sh.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
data=${CTC_TEST_DATA:-$root/../shared/data}
if [[ ! -d $data/b-supine ]]; then
  echo "The training scans are not in $data. Set CTC_TEST_DATA to their directory." >&2
  exit 1
fi
(cd "$root" && cmake --preset release >/dev/null && cmake --build --preset release --target ctc-cad >&2)
ctc_cad=$root/build/release/bin/ctc-cad

# a-supine holds the only confirmed polyps, and is held out for testing.
cohort=("$data/b-supine" "$data/b-prone" "$data/c-prone"
  --labels "$root/Resources/training-labels.csv" --cache "$root/build/model-cache")

# The minimum diameter is 5 mm, so that 6 mm lies inside the training range.
augmentation_config=(seed=1 rounds=14 phantoms=4 lesions=80 decoys=36 min-diameter=5 fluid-share=0.25)
