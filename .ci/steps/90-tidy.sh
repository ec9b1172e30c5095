# It uses the compile commands of the tests step. The peers' sides of the benchmark are left out, since
# they need the peers' headers.
files '*.c' ':!bench/' ':!.ci/' | xargs -P "$jobs" -n 4 clang-tidy -p build --quiet
files 'bench/sides/tagwise/*.c' '.ci/*.c' |
    xargs -P "$jobs" -I{} clang-tidy --quiet {} -- -Iinclude
