#pragma once

#include "splitcheck/properties/checker.h"
#include "trial.h"

namespace splitcheck {

// Holds a prepared trial's replies against the oracles, asking for no more of them than it needs.
// A failure's splitting is still EverySplit or EveryCut if the subject gave no records for it.
Verdict Judge(Trial& trial, Subject& subject, const Format& format);

}  // namespace splitcheck
