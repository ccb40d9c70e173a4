#include "properties/check/splitting.h"

#include <algorithm>
#include <numeric>

namespace splitcheck {
namespace {

std::uint64_t DivideUp(std::uint64_t total, std::uint64_t parts) {
  parts = std::max<std::uint64_t>(parts, 1);
  return std::max<std::uint64_t>(total / parts + (total % parts != 0 ? 1 : 0), 1);
}

}  // namespace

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
  const std::uint64_t step = AmountsOf(splitting, size, Drive::kSize).front();
  for (std::uint64_t cut = step; cut < size; cut += step) cuts.push_back(cut);
  return cuts;
}

std::vector<std::uint64_t> AmountsOf(const Splitting& splitting, std::uint64_t size, Drive drive) {
  if (IsEvery(splitting)) {
    // Fewest splits first. A count may exceed the size; a size may equal it.
    std::vector<std::uint64_t> amounts(std::max<std::uint64_t>(size, 1));
    if (drive == Drive::kCount) {
      std::iota(amounts.begin(), amounts.end(), 2);
    } else {
      std::iota(amounts.rbegin(), amounts.rend(), 1);
    }
    return amounts;
  }
  if (const auto* count = std::get_if<SplitCount>(&splitting)) {
    return {drive == Drive::kCount ? std::max<std::uint64_t>(count->splits, 1)
                                   : DivideUp(size, count->splits)};
  }
  if (const auto* split_size = std::get_if<SplitSize>(&splitting)) {
    return {drive == Drive::kCount ? DivideUp(size, split_size->bytes)
                                   : std::max<std::uint64_t>(split_size->bytes, 1)};
  }
  const std::vector<std::uint64_t> cuts = CutsOf(splitting, size);
  if (cuts.empty()) return {};
  return {drive == Drive::kCount ? DivideUp(size, cuts.front()) : cuts.front()};
}

}  // namespace splitcheck
