splitcheck_add_module(triggers
  HEADERS conditions.h trigger.h
  SOURCES avoid.cc cause_keys.cc conditions.cc experiments.cc ingredients.cc tokens.cc trigger.cc trigger_bytes.cc
  USES case_files
  LIBRARIES PkgConfig::re2)

splitcheck_add_test(trigger_test LABEL search SOURCES trigger_test.cc LIBRARIES splitcheck_mutant_pairs)
