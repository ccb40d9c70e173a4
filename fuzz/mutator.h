// Changes that byte mutation would take long to hit on.
#pragma once

#include "splitcheck/properties/case.h"
#include "splitcheck/properties/format.h"

namespace splitcheck::fuzz {

// Now and then slides a terminator to a far power of two, and otherwise cuts a long case down, the
// more often the longer it is. Long cases then take a fixed share of the time, however many of them
// the corpus holds. Tells whether it changed the case.
bool BalanceLength(Format& format, Random& random, Case& test_case);

void MutateCase(Format& format, Random& random, Case& test_case);

}  // namespace splitcheck::fuzz
