// Arithmetic on splittings.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "splitcheck/properties/case.h"
#include "splitcheck/properties/choices.h"

namespace splitcheck {

bool IsEvery(const Splitting& splitting);

// The cuts that a single splitting makes strictly inside a file of `size` bytes.
std::vector<std::uint64_t> CutsOf(const Splitting& splitting, std::uint64_t size);

// Offers `holds` the partitions that stand for EverySplit or EveryCut, as their cuts, until it is
// true of one. Those of up to three splits use every range, so they show any fault that there is.
template <typename Predicate>
bool AnyCuts(const Splitting& every, std::uint64_t size, const Predicate& holds) {
  for (std::uint64_t a = 1; a < size; ++a) {
    if (holds(std::array{a})) return true;
  }
  for (std::uint64_t a = 1; a < size && std::holds_alternative<EverySplit>(every); ++a) {
    for (std::uint64_t b = a + 1; b < size; ++b) {
      if (holds(std::array{a, b})) return true;
    }
  }
  return holds(std::span<const std::uint64_t>());
}

// The place of [start, end) among the ranges that Drive::kRanges asks for under `every`.
std::size_t IndexOfRange(const Splitting& every, std::uint64_t size, std::uint64_t start,
                         std::uint64_t end);

// At least 1.
std::uint64_t DivideUp(std::uint64_t total, std::uint64_t parts);

// The size of the first split. None if a list of cuts leaves the file whole.
std::optional<std::uint64_t> SplitSizeOf(const Splitting& splitting, std::uint64_t size);

// Coarsens the splitting until it asks for about `most` split reads at most.
void LimitSplits(std::uint64_t most, Case& test_case);

inline constexpr std::uint64_t kMostDrawnSplits = 400;
SplitSize DrawSplitSize(std::uint64_t size, Choices& choices);
// `count` offsets from 0 to `most`, in rising order.
std::vector<std::uint64_t> DrawOffsets(std::uint64_t count, std::uint64_t most, Choices& choices);

}  // namespace splitcheck
