#include "splitcheck/properties/ownership.h"

#include <algorithm>
#include <utility>

namespace splitcheck {

std::vector<std::uint64_t> OwnershipSearch::Next(std::size_t most) {
  std::vector<std::uint64_t> found;
  std::vector<Range> followed;
  while (!followed.empty() || (found.empty() && !waiting_.empty())) {
    for (; found.empty() && followed.size() < most && !waiting_.empty(); waiting_.pop_front()) {
      followed.push_back(waiting_.front());
    }
    std::vector<Range> halves;
    for (const Range range : std::exchange(followed, {})) {
      if (range.length == 1) found.push_back(range.start);
      if (range.length <= 1) continue;
      const std::uint64_t half = range.length / 2;
      halves.insert(halves.end(), {{range.start, half}, {range.start + half, range.length - half}});
    }
    if (halves.empty()) continue;
    const std::vector<std::uint64_t> counts = count_(halves);
    if (counts.size() != halves.size()) return waiting_.clear(), std::vector<std::uint64_t>();
    // Each range is followed into one half, and into the other too while there is room.
    std::size_t room = most - std::min(most, found.size() + halves.size() / 2);
    for (std::size_t i = 0; i < halves.size(); ++i) {
      if (counts[i] == 0) continue;
      const bool is_second = i % 2 == 1 && counts[i - 1] != 0;
      if (is_second && room == 0) {
        waiting_.push_back(halves[i]);
      } else {
        followed.push_back(halves[i]);
        room -= is_second ? 1 : 0;
      }
    }
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace splitcheck
