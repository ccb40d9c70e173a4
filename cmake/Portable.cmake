# splitcheck-portable: the command's own objects, linked so that they need only the C library.
# ci/package builds it, on Debian 12, and installs the component `portable`.

# Each library that the command links: its static archive, if it has one, and its Debian package.
set(linked_archives libbz2.a libfmt.a libhwy.a libisal.a liblz4.a librapidcheck.a libre2.a
                    libsimdjson.a libsnappy.a libz.a libzstd.a)
set(linked_packages
  gcc-12-base libbz2-dev libcli11-dev libexpected-dev libfmt-dev libhwy-dev libisal-dev
  libkainjow-mustache-dev liblz4-dev librapidcheck-dev libre2-dev libsimdjson-dev libsnappy-dev
  libzstd-dev nlohmann-json3-dev zlib1g-dev)

# Adds to `own_libraries` the project's static libraries that `target` links, directly or not.
function(splitcheck_find_own_libraries target)
  get_property(links TARGET ${target} PROPERTY LINK_LIBRARIES)
  get_property(passed_on TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
  string(REGEX MATCHALL "splitcheck(_|::)[a-z_0-9]+" names "${links};${passed_on}")
  foreach(name IN LISTS names)
    if(NOT name IN_LIST visited)
      list(APPEND visited ${name})
      get_target_property(type ${name} TYPE)
      if(type STREQUAL "STATIC_LIBRARY")
        list(APPEND own_libraries "$<TARGET_FILE:${name}>")
      endif()
      splitcheck_find_own_libraries(${name})
    endif()
  endforeach()
  return(PROPAGATE own_libraries visited)
endfunction()

splitcheck_find_own_libraries(splitcheck)
list(TRANSFORM linked_archives PREPEND -l:)
add_executable(splitcheck-portable EXCLUDE_FROM_ALL $<TARGET_OBJECTS:splitcheck> cmake/arc4random.cc)
add_dependencies(splitcheck-portable splitcheck)
set_target_properties(splitcheck-portable PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(splitcheck-portable PRIVATE
                      -Wl,--start-group ${own_libraries} ${linked_archives} -Wl,--end-group)
target_link_options(splitcheck-portable PRIVATE -L${PROJECT_BINARY_DIR}/static-libraries
                    -static-libstdc++ -static-libgcc -s LINKER:--gc-sections,-z,noexecstack)

set(portable COMPONENT portable EXCLUDE_FROM_ALL)
set(licences "${CMAKE_INSTALL_DATADIR}/splitcheck/licences")
install(PROGRAMS $<TARGET_FILE:splitcheck-portable> TYPE BIN RENAME splitcheck ${portable})
install(FILES LICENSE DESTINATION "${licences}" RENAME splitcheck.txt ${portable})
foreach(package IN LISTS linked_packages)
  string(REGEX REPLACE "-(dev|base)$" "" name ${package})
  install(FILES /usr/share/doc/${package}/copyright DESTINATION "${licences}" RENAME ${name}.txt
          ${portable})
endforeach()
# Debian's files refer to these for the full texts.
install(DIRECTORY /usr/share/common-licenses DESTINATION "${licences}" ${portable})
