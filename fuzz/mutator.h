// Changes that byte mutation would take long to hit on.
#pragma once

#include "properties/search/random.h"
#include "properties/search/search_space.h"
#include "splitcheck/properties/case.h"

namespace splitcheck::fuzz {

void MutateCase(const SearchSpace& space, Random& random, Case& value);

}  // namespace splitcheck::fuzz
