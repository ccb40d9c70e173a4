# A project of its own that checks its reader with splitcheck. Copy it as a start.
cmake_minimum_required(VERSION 3.25)
project(line_reader LANGUAGES CXX)

set(SPLITCHECK_GIT_URL "" CACHE STRING "Build splitcheck from here, if it is not installed")
set(SPLITCHECK_GIT_TAG main CACHE STRING "The release or commit to build")
option(LINE_READER_FUZZER "Build the libFuzzer target, which needs clang" OFF)

find_package(GTest REQUIRED)
if(SPLITCHECK_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(splitcheck GIT_REPOSITORY "${SPLITCHECK_GIT_URL}"
                       GIT_TAG "${SPLITCHECK_GIT_TAG}")
  FetchContent_MakeAvailable(splitcheck)
else()
  find_package(splitcheck REQUIRED)
endif()

add_executable(line_reader_test line_reader.cc line_reader_test.cc)
target_link_libraries(line_reader_test PRIVATE splitcheck::gtest GTest::gtest_main)

enable_testing()
include(GoogleTest)
gtest_discover_tests(line_reader_test WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
splitcheck_add_regressions(line_reader_test corpus/regressions)

if(LINE_READER_FUZZER)
  add_executable(line_reader_fuzzer line_reader.cc line_reader_fuzzer.cc)
  target_link_libraries(line_reader_fuzzer PRIVATE splitcheck::fuzz)
  target_compile_options(line_reader_fuzzer PRIVATE -fsanitize=fuzzer,address)
  target_link_options(line_reader_fuzzer PRIVATE -fsanitize=fuzzer,address)
endif()
