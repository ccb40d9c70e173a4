target_sources(splitcheck_mutants PRIVATE line_readers.cc readers.cc stream_readers.cc xml_readers.cc)
