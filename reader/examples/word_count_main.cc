#include <iostream>

#include "splitcheck/reader/plan.h"
#include "word_count.h"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: word_count FILE\n";
    return 2;
  }
  const char* const path = argv[1];
  const auto counts = splitcheck::OpenFile(path).and_then([path](const auto& source) {
    return splitcheck::examples::CountWords(*source, {.codec = splitcheck::CodecOfFileName(path)},
                                            splitcheck::kDefaultSplitSize);
  });
  if (!counts) {
    std::cerr << path << ": " << counts.error().message << '\n';
    return 2;
  }
  for (const auto& [word, count] : *counts) std::cout << word << '\t' << count << '\n';
  return std::cout.flush() ? 0 : 2;
}
