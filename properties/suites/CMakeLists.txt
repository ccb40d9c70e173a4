if(NOT SPLITCHECK_TESTS)
  return()
endif()

splitcheck_add_test(reference LABEL properties SOURCES property_test.cc reference_test.cc
                    LIBRARIES splitcheck::gtest splitcheck_mutants splitcheck_word_count)
splitcheck_add_regressions(reference "${PROJECT_SOURCE_DIR}/corpus/regressions")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_SOURCE_DIR}/Labels.cmake")

# Under a sanitizer the longest strings would take minutes, and reach no other code.
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
  target_compile_definitions(reference PRIVATE SPLITCHECK_LONGEST_STRING=8)
else()
  target_compile_definitions(reference PRIVATE SPLITCHECK_LONGEST_STRING=12)
endif()
