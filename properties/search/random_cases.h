// The second stage: small well-formed files of awkward records.
#pragma once

#include "properties/search/random.h"
#include "properties/search/search_space.h"
#include "splitcheck/properties/case.h"

namespace splitcheck {

// A case that uses only what the subject declares. Nearly all are valid input in its dialect.
Case RandomCase(const SearchSpace& space, Random& random);

// Adds short reads, an overshoot or a handoff to some cases, where the subject takes them.
// No read is shorter than `least_read`, which keeps large files quick.
void AddDisturbances(const SearchSpace& space, Random& random, std::uint64_t stored_size,
                     std::uint64_t least_read, Case& value);

}  // namespace splitcheck
