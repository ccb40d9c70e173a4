#include "picture.h"

#include <algorithm>

#include "splitcheck/properties/splitting.h"

namespace splitcheck {

std::vector<Stretch> Stretches(const Case& test_case) {
  constexpr std::size_t kMostStretches = 40;
  const std::string_view content = test_case.content;
  std::vector<Stretch> stretches(1);
  const auto add = [&](Stretch::Mark mark, const std::vector<std::uint64_t>& offsets) {
    for (const std::uint64_t offset : offsets) {
      stretches.push_back({mark, std::min<std::uint64_t>(offset, content.size())});
    }
  };
  if (test_case.hole) add(Stretch::Mark::kHole, {test_case.hole->at});
  if (test_case.codec() != Codec::kNone) {
    add(Stretch::Mark::kMember, test_case.layout.member_ends);
    add(Stretch::Mark::kBlock, test_case.layout.block_ends);
  } else if (!IsEvery(test_case.splitting)) {
    add(Stretch::Mark::kCut, CutsOf(test_case.splitting, content.size()));
  }
  std::ranges::stable_sort(stretches, {}, &Stretch::offset);
  stretches.resize(std::min(stretches.size(), kMostStretches));
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    const std::uint64_t end = i + 1 < stretches.size() ? stretches[i + 1].offset : content.size();
    stretches[i].bytes = content.substr(stretches[i].offset, end - stretches[i].offset);
  }
  return stretches;
}

}  // namespace splitcheck
