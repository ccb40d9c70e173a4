# Finds the libraries that the project builds on.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

find_package(BZip2 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(Snappy REQUIRED)
find_package(tl-expected REQUIRED)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET GLOBAL libisal)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET GLOBAL liblz4)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

if(SPLITCHECK_HARNESS)
  find_package(CLI11 REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_package(simdjson REQUIRED)
  find_package(ZLIB REQUIRED)
  find_path(SPLITCHECK_MUSTACHE_DIR kainjow/mustache.hpp REQUIRED)
  pkg_check_modules(re2 REQUIRED IMPORTED_TARGET GLOBAL re2)
endif()
