# The bundled grammars are built in, and their files are installed for users to copy.
file(GLOB grammar_files CONFIGURE_DEPENDS bundled/*.abnf)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${grammar_files})
foreach(path IN LISTS grammar_files)
  cmake_path(GET path STEM name)
  file(READ "${path}" abnf)
  string(APPEND bundled_grammars "{\"${name}\", R\"abnf(${abnf})abnf\"},\n")
endforeach()
configure_file(bundled.cc.in bundled.cc @ONLY)
install(FILES ${grammar_files} DESTINATION "${CMAKE_INSTALL_DATADIR}/splitcheck/grammars")

splitcheck_add_module(grammar
  HEADERS grammar_format.h
  SOURCES abnf.cc abnf_tokens.cc coverage.cc derivation.cc derive.cc draw.cc editor.cc enumerate.cc
    grammar.cc grammar_format.cc lexicon.cc long_runs.cc padding.cc recognize.cc reparse.cc
    shrink_nodes.cc shrink_ranges.cc tree.cc "${CMAKE_CURRENT_BINARY_DIR}/bundled.cc"
  USES text)
add_subdirectory(mutants)

splitcheck_add_test(grammar_test LABEL search SOURCES abnf_test.cc grammar_format_test.cc
                    LIBRARIES splitcheck::properties)
splitcheck_add_python_test(grammar.command command_test.py)
