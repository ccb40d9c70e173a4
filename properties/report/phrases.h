// What every form of a report says of one finding. All of it is legible.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "splitcheck/properties/report.h"

namespace splitcheck {

struct Fact {
  std::string label;
  std::string text;        // May hold line feeds.
  bool is_copied = false;  // It is pasted elsewhere, so no line of it may be broken.
};

// At least one part.
std::vector<std::string> SplitAt(std::string_view text, char separator);

// The kind and the broken rule.
std::string Heading(const Finding& finding, Drive drive);

// What it takes to fail, apart from the content: splits, options, read sizes.
std::vector<Fact> ConditionFacts(const Finding& finding, Drive drive);

// Whether it repeats, where it is saved, how to replay it, and how to keep it as a test.
std::vector<Fact> NextSteps(const Finding& finding);

// The other symptoms of its cause, each with its saved case.
std::vector<Fact> OtherSymptoms(const Finding& finding, Drive drive);

}  // namespace splitcheck
