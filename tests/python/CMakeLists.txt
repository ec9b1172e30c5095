# Builds the module for the Python that runs the tests, and sets `module_environment` in the parent.

if(NOT TARGET tagwise-python)
  execute_process(COMMAND ${TAGWISE_PYTHON} -c "import sys; print(sys.executable, end='')"
                  OUTPUT_VARIABLE Python_EXECUTABLE)
  find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
  if(Python_FOUND)
    add_subdirectory(${PROJECT_SOURCE_DIR}/python ${PROJECT_BINARY_DIR}/python)
  endif()
endif()

set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python)
if(TAGWISE_SANITIZE)
  # Python is not instrumented, so the runtime has to be loaded before it. The C++ library must be
  # there by then too, for pandas. Python frees little as it exits: test_memory.py looks for leaks.
  set(runtime libasan.so)
  if(CMAKE_C_COMPILER_ID MATCHES Clang)
    set(runtime libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
  endif()
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=${runtime}
                  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND environment LD_PRELOAD=${runtime}:libstdc++.so.6 PYTHONMALLOC=malloc
       ASAN_OPTIONS=detect_leaks=0:malloc_context_size=0)
endif()
set(module_environment ${environment} PARENT_SCOPE)
