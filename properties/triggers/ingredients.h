// What a failure needs: the options, conditions and unusual bytes without which the reader is
// right. Failures that need the same are taken to have one cause.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "experiments.h"
#include "splitcheck/properties/json_fwd.h"

namespace splitcheck {

struct Ingredient {
  enum class Kind { kTrait, kSetting, kOption, kDelimiterShape, kBytes, kSplit };

  Kind kind;
  std::string name;     // As in a rule. For bytes, their words.
  std::string pattern;  // For bytes.
  // It is so unusual that two faults which both need it are unlikely.
  bool is_rare = false;
  // The nearest cases that lack it.
  std::function<std::vector<Case>(const Case&)> without;
};

// All that the case has, needed or not. They must not outlive `format`.
std::vector<Ingredient> IngredientsOf(Format& format, const Case& test_case);

// The same file with a little more at either end.
std::vector<Variant> Extended(Format& format, const Case& test_case);

// Equal for failures that need the same ingredients and do the same sort of harm.
std::string CauseKey(Experiments& experiments, Failure failure);

}  // namespace splitcheck
