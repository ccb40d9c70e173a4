// The second stage: small well-formed files of awkward records.
#pragma once

#include "properties/search/random.h"
#include "properties/search/search_space.h"
#include "splitcheck/properties/case.h"

namespace splitcheck {

// A case that uses only what the subject declares. Most are valid input in its dialect.
Case RandomCase(const SearchSpace& space, Random& random);

// Whether the subject can be given a sparse file, and one such.
bool TakesHoles(const SearchSpace& space);
Case HoleCase(const SearchSpace& space, Random& random);

// Gives a case that has its options and content the rest: a layout, a splitting, disturbances.
void CompleteAtRandom(const SearchSpace& space, Random& random, Case& value);

// Keeps a plain file from starting like a compressed one, if the subject reads both: it may tell
// them apart by their first bytes, with as much right as by their names.
void AvoidMagic(const SearchSpace& space, Case& value);

// Adds short reads, an overshoot or a handoff to some cases, where the subject takes them.
// No read is shorter than `least_read`, which keeps large files quick.
void AddDisturbances(const SearchSpace& space, Random& random, std::uint64_t stored_size,
                     std::uint64_t least_read, Case& value);

}  // namespace splitcheck
