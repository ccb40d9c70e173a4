// Two mutants in one reader, to see whether a search reports both.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "properties/mutants/mutants.h"
#include "splitcheck/properties/search.h"

namespace splitcheck {

// The first is the one that fails less often. Its answer is given where both are wrong.
using MutantPair = std::pair<const TestReader*, const TestReader*>;

// Different pairs, drawn evenly from those that one reader can hold: both read plain lines in the
// same dialect, and both by ranges or both in chunks.
std::vector<MutantPair> RandomPairs(std::size_t count, std::uint64_t seed);

struct PairResult {
  Report report;
  bool both_entries = false;  // Each mutant alone fails the case of an entry of its own.
  bool both_listed = false;   // The same, if symptoms count as entries.
};

PairResult SearchPair(const MutantPair& pair, const SearchConfig& config);

}  // namespace splitcheck
