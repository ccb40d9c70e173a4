target_sources(splitcheck_mutants PRIVATE
  block_faults.cc delimiter_faults.cc gzip_faults.cc handoff_faults.cc header_faults.cc
  limit_faults.cc line_end_faults.cc quote_faults.cc range_faults.cc right_readers.cc
  text_faults.cc text_reader.cc
  chunk_readers.cc row_readers.cc)
target_link_libraries(splitcheck_mutants PRIVATE BZip2::BZip2 ZLIB::ZLIB)
