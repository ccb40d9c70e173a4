splitcheck_add_module(opaque
  HEADERS opaque_format.h ownership.h stretches.h
  SOURCES opaque_format.cc ownership.cc stretches.cc
  USES shrink)
