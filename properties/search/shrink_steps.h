// The kinds of simplification. Each candidate is strictly simpler, so shrinking ends.
#pragma once

#include <functional>
#include <vector>

#include "splitcheck/properties/case.h"

namespace splitcheck {

// Returns true to take a candidate, which ends the step.
using Offer = std::function<bool(Case)>;

// Offers candidates of one kind, and returns whether one was taken.
using ShrinkStep = std::function<bool(const Case&, const Offer&)>;

// Steps that leave the content alone, or change it only to match an option.
std::vector<ShrinkStep> SettingSteps();

// Steps for a content of `size` bytes, the boldest first. The candidates of each are bounded in
// number, however large the content.
std::vector<ShrinkStep> ContentSteps(std::size_t size);

// The sizes in a case that a fault may depend on together with the content's length.
std::vector<std::uint64_t*> SizesIn(Case& value);

}  // namespace splitcheck
