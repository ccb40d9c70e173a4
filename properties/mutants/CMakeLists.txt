# Each format adds its own readers to this library.
add_library(splitcheck_mutants STATIC mutants.cc)
target_include_directories(splitcheck_mutants PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(splitcheck_mutants PUBLIC splitcheck::properties)

splitcheck_add_test(mutants_test LABEL mutants SOURCES mutants_test.cc LIBRARIES splitcheck_mutants)
splitcheck_add_python_test(mutants.through_python through_python_test.py mutants)

add_library(splitcheck_mutant_pairs STATIC pairs.cc)
target_link_libraries(splitcheck_mutant_pairs PUBLIC splitcheck_mutants)
