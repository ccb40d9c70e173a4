splitcheck_add_module(findings
  HEADERS backlog.h covered.h known_failures.h known_file.h report.h reported.h slow_answers.h
          tally.h triage.h
  SOURCES backlog.cc covered.cc known_failures.cc known_file.cc reduction.cc report.cc reported.cc
          tally.cc triage.cc
  USES triggers)

splitcheck_add_python_test(known_failures known_failures_test.py)
