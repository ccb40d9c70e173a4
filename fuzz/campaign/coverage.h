// Which lines and branches the working corpora reach, by llvm-cov.
#pragma once

#include <deque>

#include "fuzz/campaign/fuzzing.h"

namespace splitcheck::fuzz {

// An error says why it cannot be measured.
Result<SourceCoverage> MeasureCoverage(const std::deque<Fuzzing>& targets);

}  // namespace splitcheck::fuzz
