#pragma once

#include <span>
#include <string>

#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/report.h"

namespace splitcheck {

// A report with nothing counted yet, and a line for each known failure.
Report StartReport(const KnownFailures& known);

// Adds the verdicts' counts, refusals and breakage to `report`. Failures are the caller's to add.
void Tally(std::span<const Verdict> verdicts, const std::string& stage, Report& report);

// Whether a rule covers `failure`, in which case it is counted.
bool CountIfKnown(const KnownFailures& known, const Failure& failure, Report& report);

}  // namespace splitcheck
