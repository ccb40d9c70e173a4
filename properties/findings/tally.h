#pragma once

#include <string>

#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/report.h"

namespace splitcheck {

// A report with nothing counted yet, and a line for each known failure.
Report StartReport(const KnownFailures& known);

// Adds a verdict's counts, refusal and breakage to `report`. `fared` is what became of its
// failures.
void Tally(const Verdict& verdict, RegressionOutcome::Status fared, std::uint64_t file_size,
           const std::string& stage, Report& report);

}  // namespace splitcheck
