splitcheck_add_module(generate
  HEADERS large_layouts.h random_case.h
  SOURCES large_layouts.cc random_case.cc
  USES drives)
