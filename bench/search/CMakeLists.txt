add_executable(search_bench search_bench.cc)
target_link_libraries(search_bench PRIVATE splitcheck_mutants fmt::fmt)
