find_package(benchmark REQUIRED)
find_package(BZip2 REQUIRED)

add_executable(reader_bench inputs.cc peers.cc reader_bench.cc)
target_include_directories(reader_bench PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(reader_bench PRIVATE splitcheck::properties benchmark::benchmark BZip2::BZip2
                      PkgConfig::isal PkgConfig::zstd)
