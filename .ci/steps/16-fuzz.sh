tools/install_packages.sh fuzz
CMAKE_GENERATOR=Ninja tests/fuzz/run --brief
