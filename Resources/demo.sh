#!/usr/bin/env bash
# Starts a private Orthanc with the plugin, sends it a study, and prints what was found.
set -euo pipefail

usage="Usage: $0 [--exit] [DICOM_DIR]
Without a directory it sends a synthetic study. It serves the results until interrupted, or with --exit stops at once."

exit_with_error() {
    echo "demo: $1" >&2
    exit "${2:-1}"
}

serve=true
directory=
for argument; do
    case $argument in
    --exit) serve=false ;;
    -h | --help)
        echo "$usage"
        exit 0
        ;;
    -*) exit_with_error "there is no option $argument"$'\n'"$usage" 2 ;;
    *)
        [[ -z $directory ]] || exit_with_error "give one directory"$'\n'"$usage" 2
        [[ -d $argument ]] || exit_with_error "$argument is not a directory" 2
        directory=$(realpath -- "$argument")
        ;;
    esac
done
cd "$(dirname "$0")/.."

build_plugin() {
    Resources/install.sh demo
    echo "Building"
    cmake --preset release --log-level=WARNING >/dev/null
    cmake --build --preset release --parallel "$(nproc)" --target ctc-cad OrthancCtc
}

call_orthanc() {
    curl --silent --show-error --fail --noproxy '*' "${@:2}" "$url$1"
}

check_running() {
    kill -0 "$orthanc" 2>/dev/null || exit_with_error "Orthanc has stopped:"$'\n'"$(tail "$work_directory/log")"
}

start_orthanc() {
    local port
    port=$(node -e 'const s = net.createServer().listen(0, () => { console.log("" + s.address().port); s.close(); })')
    url=http://127.0.0.1:$port
    jq --null-input --argjson port "$port" --arg work "$work_directory" --arg plugin "$PWD/build/release/lib/libOrthancCtc.so" '{
        Name: "Colon CAD demo", HttpPort: $port, RemoteAccessAllowed: false, DicomServerEnabled: false,
        StorageDirectory: ($work + "/storage"), TemporaryDirectory: $work, SyncStorageArea: false,
        StableAge: 5, Plugins: [$plugin]}' >"$work_directory/orthanc.json"
    /usr/sbin/Orthanc "$work_directory/orthanc.json" >"$work_directory/log" 2>&1 &
    orthanc=$!
    until grep -qs 'Orthanc has started' "$work_directory/log"; do
        check_running
        sleep 0.1
    done
}

stop_orthanc() {
    if [[ -n $orthanc ]] && kill "$orthanc" 2>/dev/null; then
        wait "$orthanc" || true
    fi
    rm -rf "$work_directory"
}

send_study() {
    local file rejected_count=0
    echo "Sending $1"
    while IFS= read -r -d '' file; do
        call_orthanc /instances --header Expect: --data-binary @- <"$file" &>/dev/null && continue
        check_running
        rejected_count=$((rejected_count + 1))
        ((rejected_count > 5)) || echo "  Orthanc does not take ${file#"$1"/} as DICOM"
    done < <(find -L "$1" -type f -print0)
    ((rejected_count <= 5)) || echo "  nor $((rejected_count - 5)) more files"
}

# Waits for a study's result and prints it. Fails if a series did.
print_result() {
    local result
    while true; do
        result=$(call_orthanc "/ctc/studies/$1") || exit_with_error "Orthanc gave no result:"$'\n'"$(tail "$work_directory/log")"
        [[ $(jq --raw-output .Status <<<"$result") == @(Queued|Running) ]] || break
        sleep 0.3
    done
    jq --raw-output --from-file Resources/demo.jq <<<"$result"
    jq --exit-status 'all(., .Series[]; .Status != "Failed")' <<<"$result" >/dev/null
}

build_plugin
work_directory=$(mktemp -d -t ctc-demo-XXXXXX)
orthanc=
trap stop_orthanc EXIT
trap 'exit 130' INT TERM HUP
if [[ -z $directory ]]; then
    build/release/bin/ctc-cad phantom "$work_directory/phantom"
    rm "$work_directory"/phantom/*.*
    directory=$work_directory/phantom
fi
start_orthanc
send_study "$directory"
mapfile -t studies < <(call_orthanc /studies | jq --raw-output '.[]')
((${#studies[@]} > 0)) || exit_with_error "$directory holds no DICOM files"

echo "Analysing"
status=0
for study in "${studies[@]}"; do
    print_result "$study" || status=1
done
printf '\nWorklist and viewer: %s\nOrthanc Explorer:    %s\n' "$url/ctc/app/" "$url/app/explorer.html"
if $serve; then
    echo "Press Ctrl-C to stop. That deletes this Orthanc, with any reports made in it; your own files stay."
    wait "$orthanc"
fi
((status == 0))
