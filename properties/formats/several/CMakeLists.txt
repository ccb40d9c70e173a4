splitcheck_add_module(several
  HEADERS several_files.h
  SOURCES parts.cc several_files.cc short_lists.cc
  USES generate)
target_sources(splitcheck_mutants PRIVATE mutants/several_file_readers.cc)
