add_subdirectory(text)
add_subdirectory(written)
add_subdirectory(several)

splitcheck_add_module(formats
  HEADERS formats.h
  SOURCES formats.cc
  USES text written several)
