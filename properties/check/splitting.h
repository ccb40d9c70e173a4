// A case's splitting, as each drive is told it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "splitcheck/properties/subject.h"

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

// The sizes, or counts, to ask of a subject that plans its own splits.
std::vector<std::uint64_t> AmountsOf(const Splitting& splitting, std::uint64_t size, Drive drive);

}  // namespace splitcheck
