add_subdirectory(reader)
add_subdirectory(search)
splitcheck_add_python_test(held_out held_out/held_out_test.py held_out)
