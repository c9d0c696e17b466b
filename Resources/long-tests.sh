#!/usr/bin/env bash
# Runs the checks that take too long for CI, after installing missing dependencies and building.
# Usage: Resources/long-tests.sh [CHECK...]     (default: all of all_checks, below)
set -euo pipefail
[[ -z ${CTC_TEST_DATA:-} ]] || CTC_TEST_DATA=$(realpath -m -- "$CTC_TEST_DATA")
cd "$(dirname "$0")/.."
export OMP_WAIT_POLICY=passive

build_preset() {
    cmake --preset "$1"
    cmake --build --preset "$1" --parallel "$(nproc)"
}

check_sanitized() {
    build_preset sanitize
    ctest --preset sanitize --parallel "$(nproc)"
    Resources/test-sanitized-plugin.sh sanitize
}

check_races() {
    build_preset threads
    Resources/test-sanitized-plugin.sh threads
}

run_fuzzers() {
    build_preset fuzz
    local name corpus
    for name in labels model requests; do
        corpus=build/fuzz/corpus/$name
        mkdir -p "$corpus"
        if [[ $name == model ]]; then cp Resources/default.model "$corpus"; else cp "UnitTests/Fuzz/$name"/* "$corpus"; fi
        "build/fuzz/bin/fuzz-$name" -max_total_time="${CTC_FUZZ_SECONDS:-600}" -artifact_prefix=build/fuzz/ "$corpus"
    done
}

# Usage: extract_tree SUITE DIRECTORY MMDEBSTRAP_OPTION...     Absolute links are redirected into the tree.
extract_tree() {
    local link
    Resources/Packaging/bootstrap.sh "$1" "$2" --variant=extract "${@:3}"
    find "$2" -lname '/*' | while read -r link; do ln -sfn "$2$(readlink "$link")" "$link"; done
}

# Usage: create_cross_toolchain DIRECTORY SYSROOT
# Debian 12 has no GCC 16 cross-compiler, so it comes from unstable, and its programs are patched to use that suite's
# libraries. Its C headers and runtime libraries for arm64 are replaced by those of SYSROOT.
create_cross_toolchain() {
    local program libraries=$1/usr/lib/x86_64-linux-gnu target=$1/usr/aarch64-linux-gnu
    extract_tree sid "$1" --include=g++-16-aarch64-linux-gnu
    find "$1/usr/bin" "$1/usr/libexec/gcc-cross" -type f -executable ! -name '*.so' | while read -r program; do
        patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" "$program"
        patchelf --force-rpath --set-rpath "$libraries" "$program"
    done
    find "$target/include" -mindepth 1 -maxdepth 1 ! -name c++ -exec rm -r {} +
    rm -r "${target:?}"/lib/*
    find "$2" -regex '.*/lib\(stdc\+\+\|gomp\|gcc_s\|atomic\)\.so\.[0-9]' -exec ln -s {} "$target/lib/" \;
}

# Builds everything for arm64, against Debian 12's libraries, and runs the engine on emulated CPUs.
check_processors() {
    local toolchain=$PWD/build/arm64/toolchain sysroot=$PWD/build/arm64/sysroot
    if [[ ! -f build/arm64/trees-complete ]]; then
        rm -rf build/arm64
        mkdir -p build/arm64
        extract_tree bookworm "$sysroot" --arch=arm64 --include="libc6-dev libgomp1 libatomic1 $(Resources/install.sh libraries)"
        create_cross_toolchain "$toolchain" "$sysroot"
        touch build/arm64/trees-complete
    fi
    PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_LIBDIR=$sysroot/usr/lib/aarch64-linux-gnu/pkgconfig:$sysroot/usr/share/pkgconfig \
        build_preset arm64
    node --test --test-reporter=spec UnitTests/Long/processors.test.mjs
}

all_checks=(soak invariants worklist delivery-takeover scans unfolded slice-labels slurm sanitize races fuzz processors)
checks=("$@")
((${#checks[@]} > 0)) || checks=("${all_checks[@]}")
for check in "${checks[@]}"; do
    if ! printf '%s\n' "${all_checks[@]}" | grep -qxF -- "$check"; then
        echo "Usage: $0$(printf ' [%s]' "${all_checks[@]}")" >&2
        exit 2
    fi
done

Resources/install.sh long-tests
build_preset release
for check in "${checks[@]}"; do
    case $check in
    sanitize) check_sanitized ;;
    races) check_races ;;
    fuzz) run_fuzzers ;;
    processors) check_processors ;;
    *) node --test --test-reporter=spec "UnitTests/Long/$check.test.mjs" ;;
    esac
done
