splitcheck_add_module(drives
  HEADERS driver.h splitting.h
  SOURCES chunks.cc driver.cc planned.cc ranges.cc splitting.cc
  USES core)
