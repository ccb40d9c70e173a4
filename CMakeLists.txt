cmake_minimum_required(VERSION 3.25)
project(splitcheck VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Checks that a split record reader yields every record exactly once")

option(SPLITCHECK_HARNESS "Build the harness and the command, and not only the reader" ON)
option(SPLITCHECK_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SPLITCHECK_BENCH "Build the benchmarks" OFF)
option(SPLITCHECK_LIBFUZZER "Link the fuzz targets with a fuzzing engine" OFF)
option(SPLITCHECK_WERROR "Treat warnings as errors" OFF)

include(GNUInstallDirs)
include(cmake/Targets.cmake)

add_subdirectory(reader)
if(SPLITCHECK_HARNESS)
  add_subdirectory(properties)
  add_subdirectory(fuzz)
  add_subdirectory(cli)
  if(SPLITCHECK_BENCH)
    add_subdirectory(bench)
  endif()
endif()
