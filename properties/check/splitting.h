// A case's splitting, as each drive is told it.
#pragma once

#include <cstdint>
#include <vector>

#include "splitcheck/properties/subject.h"

namespace splitcheck {

bool IsEvery(const Splitting& splitting);

// The cuts that a single splitting makes strictly inside a file of `size` bytes.
std::vector<std::uint64_t> CutsOf(const Splitting& splitting, std::uint64_t size);

// The sizes, or counts, to ask of a subject that plans its own splits.
std::vector<std::uint64_t> AmountsOf(const Splitting& splitting, std::uint64_t size, Drive drive);

}  // namespace splitcheck
