splitcheck_add_module(core
  HEADERS case.h case_edits.h choices.h dialect.h failure.h format.h records.h settings.h
    stored_file.h subject.h
  SOURCES case_edits.cc failure.cc format.cc records.cc settings.cc stored_file.cc
  USES base codecs
  LIBRARIES PkgConfig::isal ZLIB::ZLIB)
