# The linker sends these calls to trial.c and test_io.c, which make them run out of memory.
target_link_options(helpers_faults INTERFACE
                    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)
if(TARGET test_faults_io)
  target_link_options(test_faults_io PRIVATE LINKER:--wrap=inflateInit2_,--wrap=deflateInit2_)
endif()

find_package(Threads REQUIRED)
target_link_libraries(test_faults_threads PRIVATE Threads::Threads)
