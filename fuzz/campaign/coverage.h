// Which lines and branches the working corpora reach, by llvm-cov.
#pragma once

#include <deque>
#include <stop_token>

#include "target_runner.h"

namespace splitcheck::fuzz {

// An error says why it cannot be measured.
Result<SourceCoverage> MeasureCoverage(std::deque<TargetRunner>& targets,
                                       const std::stop_token& stop);

}  // namespace splitcheck::fuzz
