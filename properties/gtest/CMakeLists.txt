# A project that builds its own GoogleTest keeps it.
if(NOT TARGET GTest::gtest)
  find_package(GTest REQUIRED GLOBAL)
endif()
find_package(rapidcheck REQUIRED GLOBAL)

splitcheck_add_library(gtest drawn_cases.cc environment.cc rapidcheck.cc suite.cc)
target_link_libraries(splitcheck_gtest PUBLIC splitcheck::properties GTest::gtest rapidcheck)

include(SplitcheckRegressions.cmake)

splitcheck_add_test(gtest_test LABEL gtest SOURCES function_test.cc gtest_test.cc rapidcheck_test.cc
                    LIBRARIES splitcheck::gtest splitcheck_mutants)
splitcheck_add_python_test(gtest.regressions regressions_test.py)

if(SPLITCHECK_TESTS)
  set(includes "$<TARGET_PROPERTY:splitcheck_gtest,INTERFACE_INCLUDE_DIRECTORIES>")
  add_test(NAME gtest.wrong_signatures
           COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only "-I$<JOIN:${includes},;-I>"
                   -x c++ "${CMAKE_CURRENT_SOURCE_DIR}/testdata/wrong_signatures.txt"
           COMMAND_EXPAND_LISTS)
  set(message "error: static assertion failed[^\n]*splitcheck: a [a-z]+er must")
  set_tests_properties(gtest.wrong_signatures PROPERTIES LABELS gtest
                       PASS_REGULAR_EXPRESSION "${message}.*${message}")

  add_subdirectory("${PROJECT_SOURCE_DIR}/examples/cpp_readers" cpp_readers)
  add_test(NAME gtest.examples COMMAND cpp_readers_test --gtest_filter=*.Random)
  set_tests_properties(gtest.examples PROPERTIES LABELS gtest)
endif()
