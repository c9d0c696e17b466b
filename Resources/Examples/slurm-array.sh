#!/bin/bash
# Submits `ctc-cad train` or `evaluate` to Slurm: a job array describes the cases, and a last job fits or scores them.
# Usage: slurm-array.sh SHARD_COUNT train|evaluate ARGUMENT...
#
# The images, the cache and one ctc-cad executable (CTC_CAD, or the one in PATH) must be on a shared file system.
# Choose the partition, account and time limit with sbatch's SBATCH_* variables. Prints the ID of the last job.
#SBATCH --job-name=ctc-cad
#SBATCH --cpus-per-task=1
#SBATCH --mem=4G
set -euo pipefail

# Each job runs a copy of this script.
if [[ ${1:-} == --job ]]; then
    shard=()
    [[ $2 == array ]] && shard=(--shard "$SLURM_ARRAY_TASK_ID/$3")
    exec "$CTC_CAD" "${@:4}" "${shard[@]}" --threads "$SLURM_CPUS_PER_TASK"
fi

if [[ ! ${1:-} =~ ^[1-9][0-9]*$ || ! ${2:-} =~ ^(train|evaluate)$ ]]; then
    echo "Usage: $0 SHARD_COUNT train|evaluate ARGUMENT..." >&2
    exit 2
fi
CTC_CAD=$(command -v "${CTC_CAD:-ctc-cad}") || {
    echo "ctc-cad was not found: add it to PATH, or set CTC_CAD." >&2
    exit 2
}
export CTC_CAD

dependency=()
# Usage: submit_job SBATCH_OPTION... SCRIPT ARGUMENT...     The job starts once the previous one has succeeded.
submit_job() {
    job_id=$(sbatch --parsable "${dependency[@]}" "$@")
    job_id=${job_id%%;*}
    dependency=(--dependency "afterok:$job_id" --kill-on-invalid-dep=yes)
}

# All shards need the same wall network.
[[ " $* " =~ \ --wall-rounds[=\ ]0*[1-9] ]] && submit_job "$0" --job single "$@" --wall-only
submit_job --array "1-$1" "$0" --job array "$@"
submit_job "$0" --job single "$@"
echo "$job_id"
