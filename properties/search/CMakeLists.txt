target_sources(splitcheck_properties PRIVATE
  case_edits.cc exhaustive_cases.cc findings.cc lanes.cc large_cases.cc large_layouts.cc
  random_cases.cc replay.cc search.cc search_space.cc shrink.cc shrink_bytes.cc
  shrink_chunks.cc shrink_settings.cc tally.cc vocabulary.cc)
