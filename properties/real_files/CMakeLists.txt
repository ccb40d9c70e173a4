splitcheck_add_module(real_files
  HEADERS real_files.h
  SOURCES check_file.cc excerpts.cc file_reading.cc real_file.cc scale.cc
  USES report)

splitcheck_add_python_test(real_files real_files_test.py)
