# A project that uses the installed package.
cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES C)
find_package(tagwise REQUIRED COMPONENTS io)

add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE tagwise::tagwise-io)

add_executable(links ../../examples/links.c)
target_link_libraries(links PRIVATE tagwise::tagwise)
