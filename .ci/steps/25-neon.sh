# Unpacks cmocka and jansson for Arm into a folder, leaving the system's own packages alone.
fetch_arm_libraries() {
    local folder=$1
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o Dir::State::Lists="$folder/lists" -o Dir::State::status=/dev/null
        -o Dir::Cache="$folder" -o APT::Sandbox::User="$(id -un)")
    mkdir -p "$folder/lists/partial"
    "${apt[@]}" update || echo "apt-get update failed; trying the lists at hand"
    (cd "$folder" && "${apt[@]}" download libcmocka-dev libcmocka0 libjansson-dev libjansson4)
    for package in "$folder"/*.deb; do
        dpkg-deb --extract "$package" "$folder/root"
    done
}

# The tests that reach a kernel directly.
kernel_tests='^(scan/|entities/|tokenizer/(conformance|content|states|tags|variations))'

arm=$PWD/.cache/arm64
libraries=$arm/root/usr/lib/aarch64-linux-gnu
[ -e "$libraries/libjansson.so.4" ] || fetch_arm_libraries "$arm"
PKG_CONFIG_SYSROOT_DIR=$arm/root PKG_CONFIG_LIBDIR=$libraries/pkgconfig \
    cmake -B build-arm64 -G Ninja --toolchain cmake/aarch64-qemu.cmake \
    -DTAGWISE_WERROR=ON -DTAGWISE_CORE_ONLY=ON
files 'tests/*/test_*.c' | sed 's|tests/\(.*\)/test_\(.*\)\.c|\1/\2|' | grep -E "$kernel_tests" |
    sed 's|^|test_|; s|/|_|' | xargs cmake --build build-arm64 --parallel "$jobs" --target
run_tests build-arm64 --tests-regex "$kernel_tests"
grep -E -A2 'on: portable neon$' build-arm64/Testing/Temporary/LastTest.log
