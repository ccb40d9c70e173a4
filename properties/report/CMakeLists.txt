target_sources(splitcheck_properties PRIVATE
  comparison.cc html.cc junit.cc merge.cc phrases.cc picture.cc report_json.cc text.cc)
target_include_directories(splitcheck_properties SYSTEM PRIVATE "${SPLITCHECK_MUSTACHE_DIR}")

splitcheck_add_python_test(report report_test.py)
