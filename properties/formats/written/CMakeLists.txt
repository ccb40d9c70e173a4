splitcheck_add_module(written
  HEADERS written_format.h
  SOURCES documents.cc writer.cc written_format.cc written_shrinking.cc
  USES text)
target_sources(splitcheck_mutants PRIVATE mutants/container_readers.cc)
