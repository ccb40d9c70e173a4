add_library(splitcheck_word_count STATIC word_count.cc)
target_link_libraries(splitcheck_word_count PUBLIC splitcheck::reader)

add_executable(word_count word_count_main.cc)
target_link_libraries(word_count PRIVATE splitcheck_word_count)
