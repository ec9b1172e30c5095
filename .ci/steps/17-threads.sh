cmake -B build-tsan -G Ninja -DTAGWISE_WERROR=ON -DTAGWISE_SANITIZE_THREADS=ON
cmake --build build-tsan --parallel "$jobs" --target tagwise-cli test_faults_threads
# ThreadSanitizer cannot start where addresses are randomized over more than 28 bits. A container
# may forbid turning that off.
if setarch -R true 2>/dev/null; then
    ctest() { setarch -R ctest "$@"; }
fi
run_tests build-tsan --tests-regex '^faults/threads'
