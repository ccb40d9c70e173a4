splitcheck_add_module(real_files
  HEADERS real_files.h
  SOURCES check_file.cc check_opaque.cc check_text.cc excerpts.cc file_reading.cc file_run.cc
    real_file.cc recipes.cc redact.cc scale.cc scrub.cc text_file.cc
  USES report)

splitcheck_add_python_test(real_files real_files_test.py)
splitcheck_add_python_test(real_files.opaque opaque_test.py)
splitcheck_add_python_test(real_files.privacy privacy_test.py)
splitcheck_add_python_test(real_files.scale scale_test.py)
