// Changes that byte mutation would take long to hit on.
#pragma once

#include "properties/search/random.h"
#include "properties/search/search_space.h"
#include "splitcheck/properties/case.h"

namespace splitcheck::fuzz {

// Cuts a long case down, the more often the longer it is, and tells whether it did. Long cases then
// take a fixed share of the time, however many of them the corpus holds.
bool TrimOften(Random& random, Case& value);

void MutateCase(const SearchSpace& space, Random& random, Case& value);

}  // namespace splitcheck::fuzz
