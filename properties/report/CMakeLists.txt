splitcheck_add_module(report
  HEADERS page.h render.h
  SOURCES comparison.cc html.cc junit.cc merge.cc phrases.cc picture.cc report_json.cc text.cc
  USES findings)

target_include_directories(splitcheck_report SYSTEM PRIVATE "${SPLITCHECK_MUSTACHE_DIR}")

splitcheck_add_python_test(report report_test.py)
