// Small files that each hold many awkward things, in a fixed order with the likeliest first. A slow
// subject meets them all in a few hundred requests, where chance would take thousands. `ordinal`
// counts the cases so far; once the list is through, it starts again with options and cuts varied.
#pragma once

#include <cstdint>

#include "properties/search/random.h"
#include "properties/search/search_space.h"
#include "splitcheck/properties/case.h"

namespace splitcheck {

// A run of oddities: each alone, first, last and inside a record, with a cut at every byte.
Case OddityCase(const SearchSpace& space, std::uint64_t ordinal, Random& random);

// One oddity at both ends of the file.
Case FileEndsCase(const SearchSpace& space, std::uint64_t ordinal, Random& random);

// The exhaustive stage's tokens, so many that most short strings are among them; or one short
// string of them over and over.
Case TokenCase(const SearchSpace& space, std::uint64_t ordinal, Random& random);

}  // namespace splitcheck
