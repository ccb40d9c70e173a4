splitcheck_add_module(report
  HEADERS export.h legible.h page.h render.h
  SOURCES comparison.cc export.cc html.cc input_script.cc junit.cc legible.cc markdown.cc merge.cc
          overview.cc phrases.cc picture.cc record_text.cc report_json.cc text.cc text_layout.cc
  USES findings subjects)

target_include_directories(splitcheck_report SYSTEM PRIVATE "${SPLITCHECK_MUSTACHE_DIR}")

splitcheck_add_python_test(report report_test.py)
splitcheck_add_python_test(report_forms forms_test.py)
splitcheck_add_python_test(export export_test.py)
