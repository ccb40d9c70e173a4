# Each folder adds its sources to this one library.
splitcheck_add_library(properties)
target_link_libraries(splitcheck_properties
  PUBLIC splitcheck::reader
  PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> Threads::Threads)

add_subdirectory(case)
add_subdirectory(model)
add_subdirectory(check)
add_subdirectory(search)
add_subdirectory(subjects)
add_subdirectory(report)
add_subdirectory(triage)

add_subdirectory(mutants)
add_subdirectory(gtest)
add_subdirectory(suites)
