// The sentences that every form of a report shares. All of them are printable.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "splitcheck/properties/report.h"

namespace splitcheck {

struct Fact {
  std::string label;
  std::string text;  // May hold line feeds.
};

// What it takes to fail, apart from the content: splits, options, read sizes.
std::vector<Fact> Conditions(const Finding& finding);

// Whether it repeats, where it is saved, how to replay it, and how to keep it as a test.
std::vector<Fact> NextSteps(const Finding& finding);

// "pass", "fail", "broken" or "untested".
std::string_view Name(RunVerdict verdict);

// The verdict with the totals, in one line.
std::string Headline(const Report& report);

// What else the reader of a report must know: refusals, known failures, what was not verified.
std::vector<std::string> Remarks(const Report& report);

}  // namespace splitcheck
