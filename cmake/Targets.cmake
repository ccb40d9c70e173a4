# What all of the project's targets have in common.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# So that the libraries link into a plugin.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${SPLITCHECK_WERROR}>:-Werror>)
# g++ 12 reports impossible overlaps inside std::string (GCC bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

# clang 19 reports what libstdc++ 12 uses inside std::stable_sort.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

if(SPLITCHECK_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
endif()

# splitcheck_add_library(NAME): the static library splitcheck::NAME. Public headers are in the
# calling folder's include/.
function(splitcheck_add_library name)
  add_library(splitcheck_${name} STATIC ${ARGN})
  add_library(splitcheck::${name} ALIAS splitcheck_${name})
  set_target_properties(splitcheck_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(splitcheck_${name} PUBLIC cxx_std_20)
  target_include_directories(splitcheck_${name}
    PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
endfunction()

# splitcheck_add_test(NAME LABEL label SOURCES file... LIBRARIES target...): a GoogleTest program.
# It runs in the project's root, so tests name their data by relative paths.
function(splitcheck_add_test name)
  if(NOT SPLITCHECK_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  # Test bodies are mostly macros, which optimise slowly and gain nothing from it.
  target_compile_options(${name} PRIVATE -O0)
  gtest_discover_tests(${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES LABELS ${arg_LABEL} TIMEOUT 300)
endfunction()

# splitcheck_add_python_test(NAME FILE [LABEL]): a unittest file that drives the command, which it
# finds in $SPLITCHECK. It runs in the project's root.
function(splitcheck_add_python_test name file)
  if(NOT SPLITCHECK_TESTS)
    return()
  endif()
  add_test(NAME ${name} COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/${file}"
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES LABELS "command;${ARGN}" TIMEOUT 900 ENVIRONMENT
    "SPLITCHECK=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/splitcheck;PYTHONPATH=${PROJECT_SOURCE_DIR}")
endfunction()
