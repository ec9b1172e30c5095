CMAKE_GENERATOR=Ninja make test CMAKE_FLAGS=-DTAGWISE_WERROR=ON
grep -E '^(upstream|own): ' build/Testing/Temporary/LastTest.log
make demo
