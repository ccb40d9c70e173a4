splitcheck_add_module(case_files
  HEADERS case_file.h case_json.h
  SOURCES case_file.cc case_json.cc settings_json.cc
  USES formats
  LIBRARIES PkgConfig::isal)

splitcheck_add_test(case_file_test LABEL case SOURCES case_file_test.cc LIBRARIES splitcheck::gtest)
