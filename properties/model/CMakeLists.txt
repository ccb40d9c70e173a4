target_sources(splitcheck_properties PRIVATE csv.cc lines.cc model.cc records.cc)

target_link_libraries(splitcheck_properties PRIVATE PkgConfig::isal)

splitcheck_add_test(model_test LABEL search SOURCES model_test.cc LIBRARIES splitcheck::properties)
