splitcheck_add_library(reader
  codec/bzip2.cc
  codec/bzip2_block.cc
  codec/hadoop_blocks.cc
  codec/inflate.cc
  codec/zstd.cc
  decoded_file.cc
  errors.cc
  foreign_formats.cc
  framing/cutter.cc
  framing/framing.cc
  framing/kernels.cc
  framing/quote_check.cc
  framing/safe_point.cc
  input_files.cc
  options.cc
  plan.cc
  print/output_buffer.cc
  print/print_records.cc
  print/tasks.cc
  range_tracker.cc
  record_reader.cc
  record_reader_start.cc
  sniff.cc
  source.cc
  transcode.cc
  window.cc)
# Left to itself, the compiler packs the kernels' scalar stores into vectors, which is slower.
set_source_files_properties(framing/kernels.cc PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
target_include_directories(splitcheck_reader PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(splitcheck_reader
  PUBLIC tl::expected
  PRIVATE BZip2::BZip2 fmt::fmt hwy::hwy PkgConfig::isal PkgConfig::lz4 PkgConfig::zstd
          Snappy::snappy Threads::Threads)

if(SPLITCHECK_TESTS)
  add_subdirectory(examples)
  find_package(nlohmann_json REQUIRED)
  splitcheck_add_test(reader_test LABEL reader
    SOURCES codec/codec_test.cc print/print_records_test.cc record_reader_test.cc recorded_test.cc
            resume_test.cc source_test.cc test_support.cc
    LIBRARIES splitcheck::reader BZip2::BZip2 nlohmann_json::nlohmann_json PkgConfig::isal
              PkgConfig::lz4 PkgConfig::zstd Snappy::snappy)
endif()
