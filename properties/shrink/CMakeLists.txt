splitcheck_add_module(shrink
  HEADERS shrink.h shrink_steps.h
  SOURCES shrink.cc shrink_bytes.cc shrink_settings.cc shrink_steps.cc shrink_stretches.cc
  USES check)

splitcheck_add_test(shrink_test LABEL search SOURCES shrink_test.cc LIBRARIES splitcheck_mutants)
