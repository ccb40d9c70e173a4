find_package(fmt REQUIRED)

splitcheck_add_library(fuzz case_bytes.cc mutator.cc target.cc)
target_link_libraries(splitcheck_fuzz PUBLIC splitcheck::properties)

add_subdirectory(targets)
