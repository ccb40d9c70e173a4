#pragma once

#include "properties/check/trial.h"
#include "splitcheck/properties/checker.h"

namespace splitcheck {

// Holds a prepared trial's replies against the oracles, asking for no more of them than it needs.
// A failure's splitting is still EverySplit or EveryCut if the subject gave no records for it.
Verdict Judge(Trial& trial, Subject& subject, const Dialect& dialect);

}  // namespace splitcheck
