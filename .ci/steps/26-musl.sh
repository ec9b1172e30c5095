# All of the core's tests, with musl as the C library.
# shellcheck source=.ci/private_apt.sh
source .ci/private_apt.sh

musl=$PWD/.cache/musl

# Debian's cmocka and jansson are built for glibc, so they are built again from its source packages.
build_test_libraries() {
    rm -rf "$musl" && mkdir -p "$musl/sources"
    # shellcheck disable=SC2016 # apt fills these in
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' \
        "Release: $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" | sort -u >"$musl/src.list"
    private_apt "$musl" -o Dir::Etc::SourceList="$musl/src.list" \
        -o Dir::Etc::SourceParts="$musl/sources" -- source cmocka jansson
    local common=(-G Ninja --log-level=ERROR -Wno-dev -Wno-deprecated -DCMAKE_C_COMPILER=musl-gcc
        -DCMAKE_INSTALL_PREFIX="$musl/root" -DCMAKE_INSTALL_LIBDIR=lib)
    cmake -S "$musl"/cmocka-*/ -B "$musl/build/cmocka" "${common[@]}" -DWITH_EXAMPLES=OFF
    cmake -S "$musl"/jansson-*/ -B "$musl/build/jansson" "${common[@]}" -DJANSSON_BUILD_DOCS=OFF \
        -DJANSSON_WITHOUT_TESTS=ON -DJANSSON_EXAMPLES=OFF
    for library in cmocka jansson; do
        cmake --build "$musl/build/$library" --target install >/dev/null
    done
}

[ -e "$musl/root/lib/pkgconfig/jansson.pc" ] || build_test_libraries
PKG_CONFIG_LIBDIR=$musl/root/lib/pkgconfig CC=musl-gcc \
    cmake -B build-musl -G Ninja -DTAGWISE_WERROR=ON -DTAGWISE_CORE_ONLY=ON -DTAGWISE_EXAMPLES=OFF \
    -DCMAKE_C_FLAGS_RELEASE=-O1 # which compiles sooner
cmake --build build-musl --parallel "$jobs"
readelf --program-headers build-musl/tests/test_scan_kernels | grep ld-musl
run_tests build-musl
