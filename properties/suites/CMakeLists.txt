if(NOT SPLITCHECK_TESTS)
  return()
endif()

splitcheck_add_test(reference LABEL properties.search SOURCES search_test.cc
                    LIBRARIES splitcheck::gtest)
splitcheck_add_regressions(reference "${PROJECT_SOURCE_DIR}/corpus/regressions")
