// A parser that is fed a stream, and has a setting of its own.
#include <optional>
#include <string>
#include <vector>

#include "splitcheck/gtest.h"

namespace {

std::vector<std::string> ParseChunks(const std::vector<std::string>& chunks,
                                     const splitcheck::SettingValues& settings) {
  const std::optional<std::string> comment = settings.Text("comment");
  std::vector<std::string> lines;
  std::string line;
  const auto end_line = [&] {
    if (!comment || !line.starts_with(*comment)) lines.push_back(line);
    line.clear();
  };
  for (const std::string& chunk : chunks) {
    for (const char byte : chunk) byte == '\n' ? end_line() : line.push_back(byte);
  }
  if (!line.empty()) end_line();
  return lines;
}

SPLITCHECK_SUITE(Chunks, ParseChunks, {.settings = {{"comment", {"null", R"("#")"}}}});

}  // namespace
