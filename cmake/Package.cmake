# cmake --install, the CMake package and the .deb. The components are `command`, `development`,
# `docs` and, for every rule that names none, `data`: the files that the command reads.
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/splitcheck")

# Each library is exported on its own, so that its users need none of the others' dependencies.
function(splitcheck_install_library name)
  get_target_property(folder splitcheck_${name} SOURCE_DIR)
  install(TARGETS splitcheck_${name} EXPORT ${name} COMPONENT development
          INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  get_target_property(headers splitcheck_${name} SPLITCHECK_HEADERS)
  if(headers)
    install(FILES ${headers} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/splitcheck/${name}"
            COMPONENT development)
  else()
    install(DIRECTORY "${folder}/include/" TYPE INCLUDE COMPONENT development)
  endif()
  install(EXPORT ${name} NAMESPACE splitcheck:: DESTINATION "${package_folder}"
          COMPONENT development)
endfunction()

splitcheck_install_library(reader)
if(SPLITCHECK_HARNESS)
  splitcheck_install_library(properties)
  splitcheck_install_library(fuzz)
  splitcheck_install_library(gtest)
  install(FILES properties/gtest/SplitcheckRegressions.cmake DESTINATION "${package_folder}"
          COMPONENT development)
  install(TARGETS splitcheck COMPONENT command)
  install(DIRECTORY adapters/engines/ DESTINATION "${CMAKE_INSTALL_DATADIR}/splitcheck/adapters"
          USE_SOURCE_PERMISSIONS REGEX "/tests$|__pycache__" EXCLUDE)
  install(DIRECTORY adapters/python adapters/node DESTINATION "${CMAKE_INSTALL_DATADIR}/splitcheck"
          REGEX "(/node_modules|/__pycache__|\\.egg-info)$" EXCLUDE)
  include(cmake/Portable.cmake)
endif()

# Before 1.0, a minor release may break programs.
write_basic_package_version_file(splitcheck-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/splitcheck-config.cmake "${PROJECT_BINARY_DIR}/splitcheck-config-version.cmake"
        DESTINATION "${package_folder}" COMPONENT development)
install(FILES README.md CHANGELOG.md LICENSE cmake/copyright TYPE DOC COMPONENT docs)
install(DIRECTORY docs examples TYPE DOC COMPONENT docs USE_SOURCE_PERMISSIONS
        REGEX "/(build|splitcheck-(out|fuzz)|__pycache__|docs_test\\.py)$" EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The splitcheck maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The command runs without these. Building against the libraries takes them.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS
       libbz2-dev libexpected-dev libfmt-dev libgtest-dev libhwy-dev libisal-dev liblz4-dev
       librapidcheck-dev libre2-dev libsimdjson-dev libsnappy-dev libzstd-dev pkg-config
       zlib1g-dev)
include(CPack)
