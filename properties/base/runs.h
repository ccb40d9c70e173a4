#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace splitcheck {

// `bytes`, `count` times over.
struct Run {
  std::string_view bytes;
  std::size_t count = 1;
};

// Cuts `content` into long repeats of a short pattern, and the stretches between them.
std::vector<Run> FindRuns(std::string_view content);

std::string Repeat(std::string_view unit, std::uint64_t count);

}  // namespace splitcheck
