CC=clang cmake -B build-clang -G Ninja -DTAGWISE_WERROR=ON
cmake --build build-clang --parallel "$jobs"
run_tests build-clang
