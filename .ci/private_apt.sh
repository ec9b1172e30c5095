# shellcheck shell=bash

# Usage: private_apt FOLDER OPTION... -- COMMAND...
#
# Runs apt-get in a folder, with lists of its own, so that the system's packages are left alone.
private_apt() {
    local folder=$1
    local apt=(apt-get -qq -o Dir::State::Lists="$folder/lists" -o Dir::State::status=/dev/null
        -o Dir::Cache="$folder" -o APT::Sandbox::User="$(id -un)")
    while shift && [ "$1" != -- ]; do
        apt+=("$1")
    done
    shift
    mkdir -p "$folder/lists/partial"
    "${apt[@]}" update || echo "apt-get update failed; trying the lists at hand"
    (cd "$folder" && "${apt[@]}" "$@")
}
