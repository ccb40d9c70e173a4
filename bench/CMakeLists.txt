add_subdirectory(reader)
