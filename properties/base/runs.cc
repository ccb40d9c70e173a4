#include "splitcheck/properties/runs.h"

#include <algorithm>

namespace splitcheck {

std::vector<Run> FindRuns(std::string_view content) {
  constexpr std::size_t kLongestPattern = 12;
  constexpr std::size_t kShortestRun = 32;
  std::vector<Run> runs;
  std::size_t done = 0;
  for (std::size_t at = 0; at + kShortestRun <= content.size(); ++at) {
    const std::string_view rest = content.substr(at);
    for (std::size_t period = 1; period <= kLongestPattern; ++period) {
      const std::size_t length =
          std::ranges::mismatch(rest.substr(period), rest).in1 - rest.begin();
      if (length < kShortestRun || length < 4 * period) continue;
      if (done < at) runs.push_back({content.substr(done, at - done)});
      runs.push_back({rest.substr(0, period), length / period});
      done = at + length / period * period;
      at = done - 1;
      break;
    }
  }
  if (done < content.size()) runs.push_back({content.substr(done)});
  return runs;
}

std::string Repeat(std::string_view unit, std::uint64_t count) {
  const std::size_t size = count * unit.size();
  std::string text(unit.substr(0, size));
  text.reserve(size);
  while (text.size() < size) text.append(text, 0, size - text.size());
  return text;
}

}  // namespace splitcheck
