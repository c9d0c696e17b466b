#!/usr/bin/env bash
# Checks the toolchain, and installs the Debian packages that a job needs and that are missing.
# Usage: Resources/install.sh [build|demo|test|ci|package|test-packages|long-tests|benchmark]     (default: build)
set -euo pipefail

libraries=(libsodium-dev orthanc-dev libgdcm-dev libsvm-dev libglib2.0-dev libjansson-dev libcairo2-dev libpango1.0-dev libdeflate-dev
    libgsl-dev libcsv-dev libnifti2-dev libopenjph-dev libzip-dev libcharls-dev libopenjp2-7-dev libturbojpeg0-dev)
# The fonts cover patients' names in any script.
build=(make binutils libc6-dev pkg-config "${libraries[@]}" fonts-noto-core fonts-wqy-microhei)
test=(orthanc libgtest-dev chromium dcmtk dicom3tools nifti-bin libgdcm-tools poppler-utils postgresql orthanc-postgresql
    firefox-esr zstd gettext python3-hl7)
demo=(orthanc curl jq)

case ${1:-build} in
libraries) exec echo "${libraries[@]}" ;; # only prints their names, for the sysroot of a cross-build
build) required=() ;;
demo) required=("${demo[@]}") ;;
test) required=("${demo[@]}" "${test[@]}") ;;
ci) required=("${demo[@]}" "${test[@]}" git clang-22 clang-format-22 clang-tidy-22 libomp-22-dev shellcheck) ;;
package) required=(dpkg-dev file patchelf) ;;
test-packages) required=("${demo[@]}" "${test[@]}" git mmdebstrap) ;;
long-tests) required=("${demo[@]}" "${test[@]}" clang-22 libclang-rt-22-dev libomp-22-dev valgrind mmdebstrap patchelf
    qemu-user slurm-wlm munge) ;;
benchmark) required=("${test[@]}" time) ;;
*)
    echo "Usage: $0 [build|demo|test|ci|package|test-packages|long-tests|benchmark]" >&2
    exit 2
    ;;
esac
required+=("${build[@]}")

# Usage: check_version NAME MIN_VERSION COMMAND...     COMMAND prints the installed version.
check_version() {
    local version
    version=$("${@:3}" 2>/dev/null | grep -oE -m1 '[0-9]+(\.[0-9]+)+') || true
    [[ -n $version ]] && printf '%s\n' "$2" "$version" | sort --version-sort --check=quiet && return
    echo "Orthanc CTC needs $1 $2 or later, but '$3' is ${version:+version }${version:-not installed}." >&2
    return 1
}

# Debian 12 has none of these three in the required version, so apt cannot supply them.
has_toolchain=true
check_version GCC 16 "${CC:-cc}" -dumpfullversion || has_toolchain=false
check_version G++ 16 "${CXX:-c++}" -dumpfullversion || has_toolchain=false
check_version CMake 4.4 cmake --version || has_toolchain=false
check_version Node.js 26 node --version || has_toolchain=false
if ! $has_toolchain; then
    echo "See \"Toolchain\" in Docs/installing.md." >&2
    exit 1
fi

if ! command -v apt-get >/dev/null; then
    echo "This is not Debian, so nothing is installed. The job needs the equivalents of: ${required[*]}" >&2
    exit 0
fi

missing=()
for package in $(printf '%s\n' "${required[@]}" | sort -u); do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
        missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

echo "Installing with apt-get: ${missing[*]}"
as_root=()
if ((EUID != 0)); then
    command -v sudo >/dev/null || {
        echo "That needs root, and there is no sudo. Ask an administrator to run: $0 ${1:-build}" >&2
        exit 1
    }
    as_root=(sudo)
fi
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${missing[@]}"
