// Simplifies blocks and records, and has each candidate written again.
#pragma once

#include "writer.h"

namespace splitcheck {

std::vector<ShrinkStep> WrittenSteps(Writer& writer, const Case& test_case);

}  // namespace splitcheck
