// Changes that byte mutation would take long to hit on.
#pragma once

#include "properties/search/random.h"
#include "properties/search/search_space.h"
#include "splitcheck/properties/case.h"

namespace splitcheck::fuzz {

// Now and then slides a terminator to a far power of two, and otherwise cuts a long case down, the
// more often the longer it is. Long cases then take a fixed share of the time, however many of them
// the corpus holds. Tells whether it changed the case.
bool BalanceLength(const SearchSpace& space, Random& random, Case& value);

void MutateCase(const SearchSpace& space, Random& random, Case& value);

}  // namespace splitcheck::fuzz
