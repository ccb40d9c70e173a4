splitcheck_add_module(subjects
  HEADERS bundled_adapters.h function_subject.h process_subject.h protocol.h reference_subject.h
  SOURCES adapter.cc bundled_adapters.cc command.cc function_subject.cc protocol.cc reference.cc
    reply_parser.cc serve.cc streamed_digests.cc
  USES case_files
  LIBRARIES simdjson::simdjson ZLIB::ZLIB)

splitcheck_add_test(subjects_test LABEL search SOURCES child_test.cc streamed_digests_test.cc
                    LIBRARIES splitcheck::properties ZLIB::ZLIB)
splitcheck_add_python_test(subjects.command command_test.py)
splitcheck_add_python_test(subjects.process process_test.py)
splitcheck_add_python_test(subjects.protocol protocol_test.py)
