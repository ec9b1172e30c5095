# The command, headers, libraries, pkg-config files and CMake package.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tagwise)

# A .pc file finds the rest from its own place, so that `cmake --install --prefix` works.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# `requires` and `private_requires` are lists of pkg-config names. The library's interface uses the
# first, and only its implementation uses the second.
function(tagwise_install_library name description requires private_requires)
  set(target ${name})
  if(BUILD_SHARED_LIBS)
    set(target ${name}-shared)
    add_library(${target} SHARED $<TARGET_OBJECTS:${name}>)
    target_include_directories(${target} INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    # Before version 1, a minor release may change the interface.
    set_target_properties(
      ${target}
      PROPERTIES OUTPUT_NAME ${name}
                 EXPORT_NAME ${name}
                 LINKER_LANGUAGE C
                 VERSION ${PROJECT_VERSION}
                 SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  else()
    list(APPEND requires ${private_requires})
    set(private_requires "")
  endif()
  install(TARGETS ${target} EXPORT ${name}-targets)
  install(EXPORT ${name}-targets NAMESPACE tagwise:: DESTINATION ${package_folder})

  list(JOIN requires " " requires)
  list(JOIN private_requires " " private_requires)
  configure_file(cmake/library.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

tagwise_install_library(tagwise "Reads HTML as the WHATWG standard says" "" "")
install(DIRECTORY include/tagwise TYPE INCLUDE PATTERN io EXCLUDE)

if(TARGET tagwise-io)
  tagwise_install_library(tagwise-io "Encodings, gzip, URLs and table writers for tagwise" tagwise
                          "${io_packages}")
  install(DIRECTORY include/tagwise/io DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tagwise)
  if(BUILD_SHARED_LIBS)
    # The shared core hides its internal functions, so the few that io uses are linked in from the
    # static one and hidden again. The core has no global state that two copies could split.
    target_link_libraries(tagwise-io-shared PUBLIC tagwise-shared
                          PRIVATE tagwise PkgConfig::TAGWISE_IO_DEPENDENCIES)
    if(NOT APPLE)
      target_link_options(tagwise-io-shared PRIVATE LINKER:--exclude-libs,ALL)
      set_target_properties(tagwise-io-shared PROPERTIES INSTALL_RPATH $ORIGIN)
    endif()
  endif()
endif()

if(TARGET tagwise-cli)
  install(TARGETS tagwise-cli)
endif()

configure_file(cmake/tagwise-config.cmake.in tagwise-config.cmake @ONLY)
write_basic_package_version_file(tagwise-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/tagwise-config.cmake
              ${PROJECT_BINARY_DIR}/tagwise-config-version.cmake DESTINATION ${package_folder})
install(FILES LICENSE TYPE DOC)
