add_executable(search_bench search_bench.cc)
target_link_libraries(search_bench PRIVATE splitcheck_mutants fmt::fmt)

add_executable(causes_bench causes_bench.cc)
target_link_libraries(causes_bench PRIVATE splitcheck_mutant_pairs fmt::fmt)
