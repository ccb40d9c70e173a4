// What brings a failure about, found by experiment.
//
//   Trigger trigger = FindTrigger(checker, shrunk);
//   // trigger.words: "a cut inside any multi-byte character"
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "splitcheck/properties/conditions.h"
#include "splitcheck/properties/shrink.h"

namespace splitcheck {

struct Trigger {
  std::string words;
  std::string rule;       // Its conditions as a JSON object, as in a known-failures file.
  Conditions conditions;  // The same. They cover the failure.
  std::string cause_key;  // Equal for the failures of one cause.
};

// Runs 200 cases at most, and usually about 20. `failure` should be shrunk. It is replaced by a
// more ordinary example, if there is one that `limits` accepts. With less time, the trigger is
// narrower.
Trigger FindTrigger(Checker& checker, Failure& failure, const ShrinkLimits& limits = {});

// How a key starts if what it needs is so unusual that any failure is likely the same fault.
inline constexpr std::string_view kAnyHarm = "any harm";

// Whether the cause needs a multi-byte character, and any will do.
bool NeedsAnyCharacter(const std::string& key);

// Whether the cause `key` needs what `base` does, which is more than an edge, and besides only what
// many files have: a cut, an edge of a buffer, commas, CRs or a byte order mark.
bool IsVariantOf(const std::string& key, const std::string& base);

using Covers = std::function<bool(const Failure&)>;

// A few cases that are like `failure`'s but are not covered, should they fail in the same way. They
// show a second fault that the first hides: at another cut of the file, or in the rest of its
// bytes.
std::vector<Case> CasesAvoiding(Format& format, const Failure& failure, const Covers& covers);

}  // namespace splitcheck
