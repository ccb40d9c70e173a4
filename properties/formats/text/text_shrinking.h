// The shrink steps that know of lines, columns and text's options.
#pragma once

#include <vector>

#include "splitcheck/properties/format.h"

namespace splitcheck {

std::vector<ShrinkStep> TextOptionSteps(Format& format);
std::vector<ShrinkStep> TextSteps(Format& format, const Dialect& dialect, const Case& test_case);

}  // namespace splitcheck
