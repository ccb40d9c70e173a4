splitcheck_add_module(search
  HEADERS search.h
  SOURCES evidence.cc large_stream.cc replay.cc scheduler.cc search.cc
  USES findings subjects)

splitcheck_add_test(search_test LABEL search SOURCES search_test.cc LIBRARIES splitcheck_mutants)
