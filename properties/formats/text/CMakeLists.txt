splitcheck_add_module(text
  HEADERS csv.h model.h padding.h probe.h readings.h text_format.h text_options.h
    vocabulary.h
  SOURCES csv.cc exhaustive_cases.cc large_cases.cc large_shapes.cc large_writer.cc lines.cc
    model.cc option_values.cc padding.cc probe.cc small_files.cc survey_cases.cc text_format.cc
    text_options.cc text_shrinking.cc vocabulary.cc
  USES generate shrink)
add_subdirectory(mutants)

splitcheck_add_test(text_test LABEL search SOURCES generators_test.cc model_test.cc
                    LIBRARIES splitcheck::properties)
