# splitcheck_add_regressions(TARGET DIR): each case file under DIR is a test of TARGET, a GoogleTest
# program with a SPLITCHECK_SUITE. DIR/a/b.json is TARGET.regression.a/b, labelled `regressions`.
# The folder is listed whenever ctest runs, so a new file needs no configuring or building.
function(splitcheck_add_regressions target folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  string(SHA1 id "${target} ${folder}")
  set(script "${CMAKE_CURRENT_BINARY_DIR}/regressions-${id}")
  file(GENERATE OUTPUT "${script}-$<CONFIG>.cmake" CONTENT
    "include([==[${CMAKE_CURRENT_FUNCTION_LIST_FILE}]==])
_splitcheck_list_regressions(${target} [==[$<TARGET_FILE:${target}>]==] [==[${folder}]==])\n")
  get_property(several_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(configuration "${CMAKE_BUILD_TYPE}")
  if(several_configurations)
    set(configuration "\${CTEST_CONFIGURATION_TYPE}")
  endif()
  file(WRITE "${script}.cmake" "include(\"${script}-${configuration}.cmake\")\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}.cmake")
endfunction()

# Runs inside ctest. Names are never used as lists, which a ; or a [ in one would upset.
function(_splitcheck_list_regressions target program folder)
  string(REGEX REPLACE "/$" "" folder "${folder}")
  if(NOT IS_DIRECTORY "${folder}")
    # This test fails, and says why.
    _splitcheck_add_regression("${target}.regression" "${program}" "${folder}")
  endif()
  string(REGEX REPLACE "([[*?])" "[\\1]" pattern "${folder}")
  file(GLOB_RECURSE rest "${pattern}/*.json")
  string(LENGTH "${folder}/" prefix_length)
  while(NOT rest STREQUAL "")
    string(SUBSTRING "${rest}" ${prefix_length} -1 rest)
    string(FIND "${rest};${folder}/" ".json;${folder}/" end)
    string(SUBSTRING "${rest}" 0 ${end} name)
    math(EXPR end "${end} + 6")
    string(SUBSTRING "${rest};" ${end} -1 rest)
    string(REGEX REPLACE ";$" "" rest "${rest}")
    if(NOT name MATCHES "(^|/)(\\.[^/]*)?$")
      _splitcheck_add_regression("${target}.regression.${name}" "${program}" "${folder}/${name}.json")
    endif()
  endwhile()
endfunction()

function(_splitcheck_add_regression test program file)
  add_test("${test}" env "SPLITCHECK_REGRESSIONS=${file}" "${program}" --gtest_filter=*.Regressions)
  # Skipped only if no suite took the case: GoogleTest would list a failure after the skips.
  set_tests_properties("${test}" PROPERTIES
    LABELS regressions
    FAIL_REGULAR_EXPRESSION "Running 0 tests"
    SKIP_REGULAR_EXPRESSION "PASSED  . 0 tests.\n(.  SKIPPED [^\n]*\n)+$")
endfunction()
