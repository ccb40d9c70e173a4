add_library(splitcheck_fuzz_targets STATIC
  bundled.cc raw_files.cc raw_grammar.cc raw_printing.cc raw_text.cc)
target_include_directories(splitcheck_fuzz_targets PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(splitcheck_fuzz_targets PUBLIC splitcheck::fuzz)

if(NOT SPLITCHECK_LIBFUZZER)
  return()
endif()

if(DEFINED ENV{LIB_FUZZING_ENGINE})
  # Whoever supplies the engine also instruments the code, through CXXFLAGS.
  separate_arguments(engine UNIX_COMMAND "$ENV{LIB_FUZZING_ENGINE}")
else()
  set(engine -fsanitize=fuzzer)
  # Only the code under test guides the engine; the model and the checker would just slow it down.
  # Tracing the reader's comparisons would take a third of the time, and the dictionaries hold what
  # it compares with.
  set(counted -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp
              -fprofile-instr-generate=/dev/null -fcoverage-mapping)
  target_compile_options(splitcheck_reader PRIVATE ${counted})
  target_link_options(splitcheck_reader INTERFACE -fprofile-instr-generate=/dev/null)
  set(guiding -fsanitize=fuzzer-no-link
              "-fsanitize-coverage-allowlist=${CMAKE_CURRENT_SOURCE_DIR}/own_functions.txt")
  target_compile_options(splitcheck_mutants PRIVATE ${guiding})
  target_compile_options(splitcheck_grammar PRIVATE ${guiding})
  # The reader's inline functions are compiled where they are called, and the linker keeps any
  # one copy, so every caller must count.
  list(APPEND counted "-fprofile-list=${CMAKE_CURRENT_SOURCE_DIR}/reader_only.txt"
              -mllvm -limited-coverage-experimental)
  set_source_files_properties(bundled.cc raw_files.cc
                              "${PROJECT_SOURCE_DIR}/properties/subjects/reference.cc"
                              TARGET_DIRECTORY splitcheck_subjects splitcheck_fuzz_targets
                              PROPERTIES COMPILE_OPTIONS "${counted}")
  set(parsers
    base/bytes_text.cc base/json.cc base/quantities.cc base/shell_words.cc case_files/case_file.cc
    case_files/case_json.cc case_files/settings_json.cc findings/known_failures.cc
    report/report_json.cc subjects/protocol.cc subjects/reply_parser.cc)
  list(TRANSFORM parsers PREPEND "${PROJECT_SOURCE_DIR}/properties/")
  set_source_files_properties(${parsers} TARGET_DIRECTORY splitcheck_base splitcheck_case_files
                              splitcheck_findings splitcheck_report splitcheck_subjects
                              PROPERTIES COMPILE_OPTIONS "${guiding}")
endif()

add_custom_target(fuzzers)
foreach(name crlf empty_lines compressed bzip2 delimiter quotes utf16 fixed_and_keyed planner
             chunks jsonl containers files printing stored_json adapter_lines abnf arguments)
  add_executable(${name}_fuzzer bundled_fuzzer.cc)
  target_compile_definitions(${name}_fuzzer PRIVATE "SPLITCHECK_TARGET_NAME=\"${name}\"")
  target_link_libraries(${name}_fuzzer PRIVATE splitcheck_fuzz_targets ${engine})
  add_dependencies(fuzzers ${name}_fuzzer)
endforeach()

add_executable(fuzz_named_reader named_reader_fuzzer.cc)
target_link_libraries(fuzz_named_reader PRIVATE splitcheck::fuzz splitcheck_mutants ${engine})
