# Run by CPack on the staged files, to put them where Debian expects them.

if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
set(doc ${share}/doc/tagwise)

# Debian's zsh searches site-functions only under /usr/local.
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(RENAME ${doc}/LICENSE ${doc}/copyright)
configure_file(${CMAKE_CURRENT_LIST_DIR}/../CHANGELOG.md ${doc}/changelog COPYONLY
               NO_SOURCE_PERMISSIONS)
execute_process(COMMAND gzip -9n ${share}/man/man1/tagwise.1 ${doc}/changelog
                COMMAND_ERROR_IS_FATAL ANY)
