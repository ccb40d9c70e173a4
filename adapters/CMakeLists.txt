add_subdirectory(engines/tests)

# The build tree has the same shape as an installation.
file(RELATIVE_PATH data "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}")
cmake_path(SET built_data NORMALIZE "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${data}/splitcheck")
file(MAKE_DIRECTORY "${built_data}")
foreach(language IN ITEMS python node)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${language}" "${built_data}/${language}" SYMBOLIC)
endforeach()

splitcheck_add_python_test(serve tests/serve_test.py packages)
splitcheck_add_python_test(check.python tests/check_test.py packages)
if(SPLITCHECK_TESTS)
  add_test(NAME check.node COMMAND node --test "${CMAKE_CURRENT_SOURCE_DIR}/tests/check.test.js")
  set_tests_properties(check.node PROPERTIES LABELS "command;packages" TIMEOUT 300
                       ENVIRONMENT "SPLITCHECK=$<TARGET_FILE:splitcheck>")
endif()
