splitcheck_add_module(check
  HEADERS checker.h compare.h
  SOURCES checker.cc classify.cc compare.cc judge.cc trial.cc
  USES drives)

splitcheck_add_test(check_test LABEL search SOURCES check_test.cc LIBRARIES splitcheck_mutants)
splitcheck_add_python_test(oracles oracles_test.py)
