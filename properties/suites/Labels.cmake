# Runs inside ctest. Each test is also labelled with its suite's first word: `exhaustive`, `format`.
foreach(test IN LISTS reference_TESTS)
  string(REGEX MATCH "^[A-Z][a-z]*" word "${test}")
  string(TOLOWER "${word}" word)
  set_tests_properties("${test}" PROPERTIES LABELS "properties;${word}")
endforeach()
