splitcheck_add_module(base
  HEADERS bytes_text.h cancellation.h channel.h child.h files.h json.h json_fwd.h leftovers.h
    quantities.h runs.h shell_words.h
  SOURCES bytes_text.cc cancellation.cc child.cc files.cc json.cc leftovers.cc quantities.cc
    runs.cc shell_words.cc)
