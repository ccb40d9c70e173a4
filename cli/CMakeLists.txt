add_executable(splitcheck
  check_command.cc chosen_reader.cc commands.cc console.cc corpus_add_command.cc corpus_command.cc
  explain_command.cc export_command.cc fuzz_command.cc fuzz_programs.cc input.cc input_flags.cc
  known_command.cc main.cc merge_command.cc probe_command.cc read_command.cc replay_command.cc
  report_flags.cc reproduction.cc scale_command.cc split_drawing.cc splits_command.cc)
target_include_directories(splitcheck PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(splitcheck PRIVATE splitcheck::fuzz splitcheck_mutants CLI11::CLI11 fmt::fmt)
splitcheck_add_python_test(files_test files_test.py)

file(RELATIVE_PATH adapters_from_bin
     "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/splitcheck/adapters")
target_compile_definitions(splitcheck PRIVATE
  "SPLITCHECK_ADAPTERS=\"${adapters_from_bin}\"" "SPLITCHECK_VERSION=\"${PROJECT_VERSION}\"")

# The build tree has the same shape as an installation, so the command looks in one place.
cmake_path(SET built_adapters NORMALIZE "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${adapters_from_bin}")
cmake_path(GET built_adapters PARENT_PATH built_data)
file(MAKE_DIRECTORY "${built_data}")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/adapters/engines" "${built_adapters}" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/properties/formats/grammar/bundled" "${built_data}/grammars"
     SYMBOLIC)
