# A project that builds its own GoogleTest keeps it.
if(NOT TARGET GTest::gtest)
  find_package(GTest REQUIRED GLOBAL)
endif()
find_package(rapidcheck REQUIRED GLOBAL)

splitcheck_add_library(gtest rapidcheck.cc environment.cc suite.cc)
target_link_libraries(splitcheck_gtest PUBLIC splitcheck::properties GTest::gtest rapidcheck)

include(SplitcheckRegressions.cmake)

splitcheck_add_test(gtest_test LABEL gtest SOURCES gtest_test.cc
                    LIBRARIES splitcheck::gtest splitcheck_mutants)
splitcheck_add_python_test(gtest.regressions regressions_test.py)
