splitcheck_add_module(generate
  HEADERS generic_shapes.h large_layouts.h random_case.h
  SOURCES generic_shapes.cc large_layouts.cc random_case.cc
  USES drives)
