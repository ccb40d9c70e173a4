splitcheck_add_module(findings
  HEADERS backlog.h known_failures.h report.h reported.h slow_answers.h tally.h triage.h
  SOURCES backlog.cc known_failures.cc reduction.cc report.cc reported.cc tally.cc triage.cc
  USES case_files
  LIBRARIES PkgConfig::re2)

splitcheck_add_python_test(known_failures known_failures_test.py)
