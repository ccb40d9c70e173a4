// Changes that byte mutation would take long to hit on.
#pragma once

#include "input.h"

namespace splitcheck::fuzz {

// Now and then takes one of the format's large files or slides a mark to a far power of two, and
// otherwise cuts a long input down, the more often the longer it is. Long cases then take a fixed
// share of the time, however many of them the corpus holds. Tells whether it changed the input.
bool BalanceLength(Format& format, Random& random, Input& input);

void MutateInput(Format& format, Random& random, Input& input);

}  // namespace splitcheck::fuzz
