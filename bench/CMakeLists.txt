add_subdirectory(reader)
add_subdirectory(search)
