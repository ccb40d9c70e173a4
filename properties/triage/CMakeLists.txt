target_sources(splitcheck_properties PRIVATE
  check_file.cc excerpts.cc file_reading.cc padding.cc real_file.cc scale.cc)

splitcheck_add_python_test(triage.files triage_test.py)
splitcheck_add_python_test(triage.known_failures known_failures_test.py)
