add_subdirectory(text)
add_subdirectory(written)
add_subdirectory(several)
add_subdirectory(grammar)

splitcheck_add_module(formats
  HEADERS formats.h
  SOURCES formats.cc
  USES text grammar written several)
