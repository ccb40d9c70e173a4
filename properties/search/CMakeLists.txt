splitcheck_add_module(search
  HEADERS search.h
  SOURCES findings.cc large_stream.cc replay.cc scheduler.cc search.cc
  USES findings)

splitcheck_add_test(search_test LABEL search SOURCES search_test.cc LIBRARIES splitcheck_mutants)
