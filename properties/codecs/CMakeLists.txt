splitcheck_add_module(codecs
  HEADERS codec_table.h
  SOURCES codec_table.cc encode_bzip2.cc encoders.cc
  LIBRARIES BZip2::BZip2 PkgConfig::lz4 PkgConfig::zstd Snappy::snappy ZLIB::ZLIB)
