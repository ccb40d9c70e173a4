target_sources(splitcheck_properties PRIVATE
  adapter.cc bundled_adapters.cc child.cc command.cc function_subject.cc serve.cc protocol.cc reference.cc
  reply_parser.cc shell_words.cc)
target_link_libraries(splitcheck_properties PRIVATE PkgConfig::uv simdjson::simdjson)

splitcheck_add_python_test(subjects.command command_test.py)
splitcheck_add_python_test(subjects.process process_test.py)
splitcheck_add_python_test(subjects.protocol protocol_test.py)
