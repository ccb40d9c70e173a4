# Runs inside ctest. Each test is also labelled with its suite's first word: `exhaustive`, `formats`.
foreach(test IN LISTS reference_TESTS)
  string(REGEX MATCH "^[A-Z][a-z]*" word "${test}")
  string(TOLOWER "${word}" word)
  set_tests_properties("${test}" PROPERTIES LABELS "properties;${word}")
  # RapidCheck would try 100 cases, from a new seed each time. A test of a faulty reader has a count
  # of its own.
  if(NOT DEFINED ENV{RC_PARAMS} AND NOT test MATCHES "Fail")
    set_tests_properties("${test}" PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=1000")
  endif()
endforeach()
