#!/usr/bin/env bash
# Builds the Debian package and the relocatable archive in build/packages. It installs what is missing.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022

packages=$PWD/build/packages
root=$packages/orthanc-ctc
runtime_directory=$PWD/build/debian-runtime
# Orthanc's plugins share one process, where the first library of a name serves them all. So the bundled ones
# get a prefix.
prefix=ctc-

# Prints the package that owns a file. dpkg may have registered a file of /usr/lib under /lib.
find_package() {
    local path
    path=$(realpath "$1")
    dpkg-query --search "*${path#/usr}" | sed -n '1s/:.*//p'
}

# Fills runtime_directory with links to Debian's own libstdc++, libgomp and libgcc_s. The packages depend on those or
# bundle them, while the loader of the build machine may prefer the compiler's newer ones.
link_debian_runtime() {
    local library
    rm -rf "$runtime_directory"
    mkdir "$runtime_directory"
    for library in $(dpkg-query --listfiles {libstdc++6,libgomp1,libgcc-s1}:"$(dpkg --print-architecture)" |
        grep -E '/lib[^/]*\.so[.0-9]*$'); do
        [[ -L $library ]] || ln -s "$library" "$runtime_directory/$(patchelf --print-soname "$library")"
    done
}

check_symbols() {
    if LD_LIBRARY_PATH=$runtime_directory ldd -r "$@" 2>&1 | grep -E 'not found|undefined symbol'; then
        echo "The build needs symbols that Debian's libraries do not have." >&2
        exit 1
    fi
}

# Copies the libraries that these files need, except the C library, which must be the one that Orthanc runs on.
bundle_libraries() {
    local name path renames=()
    mkdir "$root/lib/ctc"
    while read -r name path; do
        [[ $(find_package "$path") != libc6 ]] || continue
        install -m 644 "$path" "$root/lib/ctc/$prefix$name"
        add_license "$path"
        patchelf --set-soname "$prefix$name" "$root/lib/ctc/$prefix$name"
        renames+=(--replace-needed "$name" "$prefix$name")
    done < <(LD_LIBRARY_PATH=$runtime_directory ldd "$@" | awk '$2 == "=>" { print $1, $3 }' | sort -u)
    for path in "$@" "$root"/lib/ctc/*; do
        patchelf "${renames[@]}" "$path"
        patchelf --set-rpath "\$ORIGIN/$(realpath --relative-to="$(dirname "$path")" "$root/lib/ctc")" "$path"
    done
}

bundle_fonts() {
    local fonts=/usr/share/fonts/truetype
    install -D -m 644 -t "$root/share/fonts" Resources/Packaging/fonts.conf \
        "$fonts"/noto/NotoSans{*-Regular,-Bold}.ttf "$fonts/wqy/wqy-microhei.ttc"
    add_license "$fonts/noto/NotoSans-Regular.ttf"
    add_license "$fonts/wqy/wqy-microhei.ttc"
}

# Adds the terms of the Debian package that a file comes from, and its version, by which its source can be found.
add_license() {
    local package
    package=$(find_package "$1")
    install -D -m 644 "/usr/share/doc/$package/copyright" \
        "$root/share/doc/bundled/$(dpkg-query --show --showformat '${source:Package}_${source:Version}' "$package" | tr : %)"
}

create_archive() {
    cmake --install build/release --prefix "$root" --strip >/dev/null
    # Loaded through this link, the plugin would not find its libraries.
    rm -r "$root/share/orthanc"
    mkdir "$root/libexec"
    mv "$root/bin/ctc-cad" "$root/libexec/"
    install Resources/Packaging/ctc-cad.sh "$root/bin/ctc-cad"
    bundle_libraries "$root/libexec/ctc-cad" "$root/lib/libOrthancCtc.so"
    bundle_fonts
    local version
    version=$("$root/bin/ctc-cad" --version)
    tar --create --gzip --owner=0 --group=0 --file "$root-${version#* }-linux-$(uname -m).tar.gz" \
        --directory "$packages" orthanc-ctc
    rm -r "$root"
}

Resources/install.sh package
cmake --preset release
cmake --build --preset release --parallel "$(nproc)" --target manual OrthancCtc
link_debian_runtime
check_symbols build/release/bin/ctc-cad build/release/lib/libOrthancCtc.so
rm -rf "$packages"
cpack --config build/release/CPackConfig.cmake -B "$packages"
rm -r "$packages/_CPack_Packages"
create_archive
ls -lh "$packages"
