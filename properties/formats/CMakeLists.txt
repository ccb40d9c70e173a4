add_subdirectory(text)
add_subdirectory(written)
add_subdirectory(several)
add_subdirectory(grammar)
add_subdirectory(opaque)

splitcheck_add_module(formats
  HEADERS formats.h
  SOURCES formats.cc
  USES text grammar written several opaque)
