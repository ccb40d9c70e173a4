target_sources(splitcheck_properties PRIVATE
  check_file.cc excerpts.cc file_reading.cc padding.cc real_file.cc scale.cc)
