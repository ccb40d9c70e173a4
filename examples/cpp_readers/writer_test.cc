// A format of one's own, checked through its writer: each record is its length, ":" and its bytes.
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "splitcheck/gtest.h"

namespace {

void WriteFrames(const std::filesystem::path& path,
                 const std::vector<splitcheck::Records>& blocks) {
  std::ofstream output(path, std::ios::binary);
  for (const splitcheck::Records& block : blocks) {
    for (const std::string& record : block) output << record.size() << ':' << record;
  }
}

// Nothing marks where a record starts, so every split counts from the start of the file.
std::vector<std::string> ReadFrames(const std::filesystem::path& path, splitcheck::Range range) {
  std::ifstream input(path, std::ios::binary);
  std::vector<std::string> records;
  std::uint64_t position = 0;
  for (std::size_t length = 0; position < range.end() && input >> length;) {
    std::string record(length, '\0');
    input.ignore().read(record.data(), static_cast<std::streamsize>(length));
    if (position >= range.start) records.push_back(record);
    position += std::to_string(length).size() + 1 + length;
  }
  return records;
}

SPLITCHECK_SUITE(Frames, ReadFrames, WriteFrames, {.suffix = ".frames"});

}  // namespace
