#pragma once

#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/report.h"

namespace splitcheck {

bool FailsAgain(Checker& checker, const Failure& failure);

// Reruns `shrunk` with full patience, or failing that the finding's own failure, and leaves in
// `finding` the one to report and whether it repeats. False: it was no failure, only a slow answer.
bool Confirm(Checker& checker, Failure shrunk, Finding& finding);

}  // namespace splitcheck
