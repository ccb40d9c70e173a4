target_sources(splitcheck_properties PRIVATE
  checker.cc classify.cc compare.cc failure.cc judge.cc probe.cc splitting.cc trial.cc)
