target_sources(splitcheck_properties PRIVATE records.cc)

pkg_check_modules(isal REQUIRED IMPORTED_TARGET GLOBAL libisal)
target_link_libraries(splitcheck_properties PRIVATE PkgConfig::isal)
