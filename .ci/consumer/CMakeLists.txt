# A project that uses tagwise: from the git repository TAGWISE_URL if that is set, or else installed.
cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES C)

if(TAGWISE_URL)
  include(FetchContent)
  FetchContent_Declare(tagwise GIT_REPOSITORY ${TAGWISE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(tagwise)
  add_executable(core core.c)
  target_link_libraries(core PRIVATE tagwise::tagwise)
  return()
endif()

# Asking for an older release, and asking twice, must both work.
find_package(tagwise 0.1 REQUIRED)
find_package(tagwise REQUIRED COMPONENTS io)
foreach(suffix "" -static -shared)
  add_executable(core${suffix} core.c)
  target_link_libraries(core${suffix} PRIVATE tagwise::tagwise${suffix})
  add_executable(io${suffix} io.c)
  target_link_libraries(io${suffix} PRIVATE tagwise::tagwise-io${suffix})
endforeach()
