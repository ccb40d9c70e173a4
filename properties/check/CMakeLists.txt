target_sources(splitcheck_properties PRIVATE
  checker.cc classify.cc compare.cc failure.cc judge.cc probe.cc splitting.cc trial.cc)

splitcheck_add_test(check_test LABEL search SOURCES check_test.cc LIBRARIES splitcheck_mutants)
