add_subdirectory(engines/tests)
