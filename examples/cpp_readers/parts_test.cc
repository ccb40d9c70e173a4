// A reader of part k of n of a FASTA file. A record belongs to the part that holds its ">".
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "splitcheck/gtest.h"

namespace {

std::vector<std::string> ReadFasta(const std::filesystem::path& path, splitcheck::Part part) {
  const std::uint64_t size = std::filesystem::file_size(path);
  std::uint64_t position = size * part.index / part.count;
  const std::uint64_t end = size * (part.index + 1) / part.count;
  std::ifstream input(path, std::ios::binary);
  std::string line;
  if (position > 0) {
    std::getline(input.seekg(static_cast<std::streamoff>(position - 1)), line);
    position += line.size();
  }
  std::vector<std::string> records;
  for (; std::getline(input, line); position += line.size() + 1) {
    if (line.starts_with('>')) {
      if (position >= end) break;
      records.emplace_back();
    }
    if (!records.empty()) records.back() += line + '\n';
  }
  return records;
}

SPLITCHECK_SUITE(Fasta, ReadFasta, {.grammar = "fasta"});

}  // namespace
