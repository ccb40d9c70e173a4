target_sources(splitcheck_properties PRIVATE
  backlog.cc case_edits.cc confirm.cc exhaustive_cases.cc findings.cc lanes.cc large_cases.cc
  large_lane.cc large_layouts.cc large_shapes.cc large_writer.cc random_cases.cc replay.cc search.cc
  search_space.cc shrink.cc shrink_bytes.cc shrink_chunks.cc shrink_settings.cc survey_cases.cc
  tally.cc vocabulary.cc)

splitcheck_add_test(search_test LABEL search SOURCES search_test.cc LIBRARIES splitcheck_mutants)
