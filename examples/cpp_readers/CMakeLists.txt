# Each file checks one kind of reader. examples/line_reader shows FetchContent and fuzzing too.
cmake_minimum_required(VERSION 3.25)
project(cpp_readers LANGUAGES CXX)

find_package(GTest REQUIRED)
if(NOT TARGET splitcheck::gtest)
  find_package(splitcheck REQUIRED)
endif()

add_executable(cpp_readers_test chunks_test.cc parts_test.cc subject_test.cc writer_test.cc)
target_link_libraries(cpp_readers_test PRIVATE splitcheck::gtest GTest::gtest_main)
