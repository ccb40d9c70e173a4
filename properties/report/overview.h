// What every form of a report says of the run as a whole. All of it is legible.
#pragma once

#include <string>
#include <vector>

#include "splitcheck/properties/report.h"

namespace splitcheck {

// The verdict with the totals, in one line.
std::string Headline(const Report& report);

// What the verdict rests on: the dialect, refusals, known failures, what was and was not tested.
std::vector<std::string> Remarks(const Report& report);

// A row of the table of causes.
struct CauseSummary {
  std::string kinds;    // Its own, then those of its other symptoms.
  std::string options;  // The names of the options and settings that it has, or "defaults".
  std::string trigger;  // Or the broken rule, if the trigger is not known.
};

CauseSummary Summarise(const Finding& finding, Drive drive);

}  // namespace splitcheck
