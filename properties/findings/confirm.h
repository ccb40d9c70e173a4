// Tells a failure that repeats from a flaky one, and a hang from a slow answer.
#pragma once

#include <stop_token>

#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/report.h"

namespace splitcheck {

bool FailsAgain(Checker& checker, const Failure& failure);

// A saved case no longer stands for the finding once its failure has changed.
void Replace(Finding& finding, Failure shrunk);

// Reruns `shrunk` with full patience, or failing that the finding's own failure, and leaves in
// `finding` the one to report and whether it repeats. False: it was no failure, only a slow answer.
bool Confirm(Checker& checker, Failure shrunk, Finding& finding, const std::stop_token& stop);

}  // namespace splitcheck
