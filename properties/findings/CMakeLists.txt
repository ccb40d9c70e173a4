splitcheck_add_module(findings
  HEADERS backlog.h confirm.h known_failures.h report.h tally.h
  SOURCES backlog.cc confirm.cc known_failures.cc report.cc tally.cc
  USES case_files
  LIBRARIES PkgConfig::re2)

splitcheck_add_python_test(known_failures known_failures_test.py)
