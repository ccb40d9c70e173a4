cmake_minimum_required(VERSION 3.25)
project(splitcheck VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Checks that a split record reader yields every record exactly once")

option(SPLITCHECK_HARNESS "Build the harness and the command, and not only the reader" ON)
option(SPLITCHECK_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SPLITCHECK_BENCH "Build the benchmarks" OFF)
option(SPLITCHECK_LIBFUZZER "Link the fuzz targets with a fuzzing engine" OFF)
option(SPLITCHECK_WERROR "Treat warnings as errors" OFF)
# The fuzz preset leaves out here the checks of pointers that ASan all but repeats. They take a third
# of the time to compile. The reader keeps them.
set(SPLITCHECK_HARNESS_FLAGS "" CACHE STRING "More compiler flags for all but the reader")

include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME data)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/Modules.cmake)

add_subdirectory(reader)
if(SPLITCHECK_HARNESS)
  # Each target is compiled as one file, which takes under half the time. Its sources must therefore
  # not repeat a private name. -DCMAKE_UNITY_BUILD=OFF makes rebuilding after a small edit quicker.
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
  endif()
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
  add_compile_options(${SPLITCHECK_HARNESS_FLAGS})
  add_subdirectory(properties)
  add_subdirectory(fuzz)
  add_subdirectory(cli)
  add_subdirectory(adapters)
  if(SPLITCHECK_BENCH)
    add_subdirectory(bench)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
  if(SPLITCHECK_HARNESS AND NOT SPLITCHECK_LIBFUZZER)
    splitcheck_add_python_test(package cmake/package_test.py package)
    splitcheck_add_python_test(oss_fuzz_build ci/oss_fuzz_build_test.py package)
    splitcheck_add_python_test(docs docs/docs_test.py docs)
    if(SPLITCHECK_TESTS)
      # It compiles the whole library again, as a user's project would, so it starts first.
      set_tests_properties(package PROPERTIES TIMEOUT 1800 COST 1000)
    endif()
  endif()
endif()
