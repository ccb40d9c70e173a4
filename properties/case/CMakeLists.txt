target_sources(splitcheck_properties PRIVATE
  bytes_text.cc case_file.cc case_json.cc case_options.cc encode.cc encode_bzip2.cc files.cc json.cc
  known_failures.cc leftovers.cc quantities.cc runs.cc stored_file.cc)
target_link_libraries(splitcheck_properties PRIVATE
  BZip2::BZip2 PkgConfig::lz4 PkgConfig::re2 PkgConfig::zstd Snappy::snappy ZLIB::ZLIB)

splitcheck_add_test(case_file_test LABEL case SOURCES case_file_test.cc LIBRARIES splitcheck::gtest)
