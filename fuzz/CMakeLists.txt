splitcheck_add_library(fuzz
  campaign/campaign.cc
  campaign/corpus.cc
  campaign/coverage.cc
  campaign/failing_inputs.cc
  campaign/folders.cc
  campaign/fuzzer_log.cc
  campaign/libfuzzer.cc
  campaign/live_summary.cc
  campaign/run_record.cc
  campaign/summary.cc
  campaign/target_runner.cc
  case_bytes.cc
  input.cc
  mutator.cc
  target.cc)
target_include_directories(splitcheck_fuzz SYSTEM PRIVATE "${SPLITCHECK_MUSTACHE_DIR}")
target_link_libraries(splitcheck_fuzz
  PUBLIC splitcheck::properties
  PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> PkgConfig::re2 Threads::Threads)

add_subdirectory(targets)

splitcheck_add_test(fuzz_test LABEL corpus SOURCES fuzz_test.cc input_test.cc
                    LIBRARIES splitcheck_fuzz_targets splitcheck_mutants)
if(SPLITCHECK_LIBFUZZER)
  splitcheck_add_python_test(campaign campaign/campaign_test.py fuzz)
endif()
