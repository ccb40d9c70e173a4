add_library(splitcheck_mutants STATIC
  block_faults.cc catalog.cc delimiter_faults.cc gzip_faults.cc handoff_faults.cc header_faults.cc
  limit_faults.cc line_end_faults.cc quote_faults.cc range_faults.cc right_readers.cc
  text_faults.cc text_reader.cc)
target_include_directories(splitcheck_mutants PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(splitcheck_mutants PUBLIC splitcheck::properties PRIVATE BZip2::BZip2 ZLIB::ZLIB)

splitcheck_add_test(mutants_test LABEL mutants SOURCES mutants_test.cc LIBRARIES splitcheck_mutants)
