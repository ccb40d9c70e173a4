splitcheck_add_module(codecs
  HEADERS codec_table.h decoders.h
  SOURCES codec_table.cc decoders.cc encode_bzip2.cc encoders.cc
  LIBRARIES BZip2::BZip2 PkgConfig::lz4 PkgConfig::zstd Snappy::snappy ZLIB::ZLIB)

splitcheck_add_test(codecs_test LABEL case SOURCES codecs_test.cc LIBRARIES splitcheck::properties)
