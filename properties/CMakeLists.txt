# Each module adds its objects and its headers to this one library.
splitcheck_add_library(properties)
target_link_libraries(splitcheck_properties
  PUBLIC splitcheck::reader
  PRIVATE fmt::fmt Threads::Threads)
add_subdirectory(mutants)

# A module uses only those before it.
add_subdirectory(base)
add_subdirectory(codecs)
add_subdirectory(core)
add_subdirectory(drives)
add_subdirectory(check)
add_subdirectory(generate)
add_subdirectory(shrink)
add_subdirectory(formats)
add_subdirectory(case_files)
add_subdirectory(subjects)
add_subdirectory(triggers)
add_subdirectory(findings)
add_subdirectory(report)
add_subdirectory(search)
add_subdirectory(real_files)

add_subdirectory(gtest)
add_subdirectory(suites)
