add_subdirectory(text)

splitcheck_add_module(formats
  HEADERS formats.h
  SOURCES formats.cc
  USES text)
