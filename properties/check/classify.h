#pragma once

#include <span>
#include <string>

#include "splitcheck/properties/failure.h"

namespace splitcheck {

// Names the way in which `actual` differs from `expected`, in about linear time. They must differ.
FailureKind Classify(std::span<const std::string> expected, std::span<const SplitRecords> actual,
                     bool ordered);

}  // namespace splitcheck
