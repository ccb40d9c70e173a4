splitcheck_add_module(search
  HEADERS search.h
  SOURCES evidence.cc large_stream.cc replay.cc scheduler.cc search.cc shared_subject.cc
  USES findings subjects)

splitcheck_add_test(search_test LABEL search SOURCES search_test.cc LIBRARIES splitcheck_mutants)
splitcheck_add_test(triage_test LABEL search SOURCES triage_test.cc LIBRARIES splitcheck_mutants)
splitcheck_add_python_test(wrong_answers wrong_answers_test.py)
splitcheck_add_python_test(no_failure_dropped no_failure_dropped_test.py)

if(SPLITCHECK_TESTS)
  add_executable(adapter_suite testdata/adapter_suite.cc)
  target_link_libraries(adapter_suite PRIVATE splitcheck::gtest GTest::gtest_main)
  target_compile_options(adapter_suite PRIVATE -O0)
endif()
