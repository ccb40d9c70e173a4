# find_package(splitcheck [COMPONENTS reader properties fuzz gtest]) defines splitcheck::NAME for
# each library that is installed and whose dependencies are. Only the reader's are required.
include(CMakeFindDependencyMacro)

# `packages` are CMake's; `modules` are pkg-config's, as TARGET=MODULE.
function(_splitcheck_import name base packages modules)
  set(missing "")
  foreach(package IN LISTS packages)
    if(package STREQUAL "GTest" AND TARGET GTest::gtest)
      continue()  # A project that builds its own keeps it.
    endif()
    find_package(${package} QUIET)
    if(NOT ${package}_FOUND)
      list(APPEND missing ${package})
    endif()
  endforeach()
  foreach(module IN LISTS modules)
    string(REPLACE "=" ";" module "${module}")
    list(POP_FRONT module target)
    pkg_check_modules(${target} QUIET IMPORTED_TARGET ${module})
    if(NOT TARGET PkgConfig::${target})
      list(APPEND missing ${module})
    endif()
  endforeach()
  set(exported "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${name}.cmake")
  if(NOT EXISTS "${exported}" OR (base AND NOT TARGET splitcheck::${base}))
    list(APPEND missing "the libraries that it builds on")
  endif()
  if(NOT missing)
    include("${exported}")
    set(splitcheck_${name}_FOUND TRUE PARENT_SCOPE)
  elseif(name STREQUAL "reader" OR splitcheck_FIND_REQUIRED_${name})
    string(JOIN ", " missing ${missing})
    set(splitcheck_FOUND FALSE PARENT_SCOPE)
    set(splitcheck_NOT_FOUND_MESSAGE
        "${splitcheck_NOT_FOUND_MESSAGE}splitcheck::${name} needs ${missing}. " PARENT_SCOPE)
  endif()
endfunction()

find_dependency(PkgConfig)
_splitcheck_import(reader "" "BZip2;fmt;hwy;Snappy;Threads;tl-expected"
                   "isal=libisal;lz4=liblz4;zstd=libzstd")
_splitcheck_import(properties reader "simdjson;ZLIB" "re2=re2")
_splitcheck_import(fuzz properties "" "")
_splitcheck_import(gtest properties "GTest;rapidcheck" "")
foreach(_splitcheck_component IN LISTS splitcheck_FIND_COMPONENTS)
  if(splitcheck_FIND_REQUIRED_${_splitcheck_component}
     AND NOT _splitcheck_component MATCHES "^(reader|properties|fuzz|gtest)$")
    set(splitcheck_FOUND FALSE)
    string(APPEND splitcheck_NOT_FOUND_MESSAGE "There is no component ${_splitcheck_component}: "
                  "there are reader, properties, fuzz and gtest. ")
  endif()
endforeach()
include("${CMAKE_CURRENT_LIST_DIR}/SplitcheckRegressions.cmake" OPTIONAL)
