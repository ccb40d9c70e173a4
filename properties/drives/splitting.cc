#include "splitcheck/properties/splitting.h"

#include <algorithm>

namespace splitcheck {

std::uint64_t DivideUp(std::uint64_t total, std::uint64_t parts) {
  parts = std::max<std::uint64_t>(parts, 1);
  return std::max<std::uint64_t>(total / parts + (total % parts != 0 ? 1 : 0), 1);
}

bool IsEvery(const Splitting& splitting) {
  return std::holds_alternative<EverySplit>(splitting) ||
         std::holds_alternative<EveryCut>(splitting);
}

std::vector<std::uint64_t> CutsOf(const Splitting& splitting, std::uint64_t size) {
  std::vector<std::uint64_t> cuts;
  if (const auto* given = std::get_if<Cuts>(&splitting)) {
    for (const std::uint64_t cut : given->at) {
      if (cut > (cuts.empty() ? 0 : cuts.back()) && cut < size) cuts.push_back(cut);
    }
    return cuts;
  }
  const std::uint64_t step = *SplitSizeOf(splitting, size);
  for (std::uint64_t cut = step; cut < size; cut += step) cuts.push_back(cut);
  return cuts;
}

std::optional<std::uint64_t> SplitSizeOf(const Splitting& splitting, std::uint64_t size) {
  if (const auto* count = std::get_if<SplitCount>(&splitting)) return DivideUp(size, count->splits);
  if (const auto* step = std::get_if<SplitSize>(&splitting)) {
    return std::max<std::uint64_t>(step->bytes, 1);
  }
  if (IsEvery(splitting)) return std::max<std::uint64_t>(size, 1);
  const std::vector<std::uint64_t> cuts = CutsOf(splitting, size);
  return cuts.empty() ? std::nullopt : std::optional(cuts.front());
}

void LimitSplits(std::uint64_t most, Case& test_case) {
  constexpr std::uint64_t kFraming = 40;
  Splitting& splitting = test_case.splitting;
  const bool plain = test_case.codec() == Codec::kNone;
  // Compressing a file only to learn its size would cost more than it saves.
  const std::uint64_t size = test_case.content.size() + (plain ? 0 : kFraming);
  if (std::holds_alternative<EverySplit>(splitting) && size * size / 2 > most) {
    splitting = EveryCut{};
  }
  if (std::holds_alternative<EveryCut>(splitting) && 2 * size > most) splitting = SplitSize{1};
  if (auto* by_size = std::get_if<SplitSize>(&splitting); by_size && (plain || size < 4096)) {
    by_size->bytes = std::max(by_size->bytes, size / most);
  } else if (auto* by_count = std::get_if<SplitCount>(&splitting)) {
    by_count->splits = std::min(by_count->splits, most);
  } else if (auto* cuts = std::get_if<Cuts>(&splitting)) {
    cuts->at.resize(std::min(cuts->at.size(), most));
  }
}

SplitSize DrawSplitSize(std::uint64_t size, Choices& choices) {
  return {1 + size / kMostDrawnSplits + choices.Skewed(choices.Percent(50) ? size : 4)};
}

std::vector<std::uint64_t> DrawOffsets(std::uint64_t count, std::uint64_t most, Choices& choices) {
  std::vector<std::uint64_t> offsets(count);
  for (std::uint64_t& offset : offsets) offset = choices.Between(0, most);
  std::ranges::sort(offsets);
  return offsets;
}

}  // namespace splitcheck
