// Which bytes a failure needs, what each may vary to, and where they must lie.
#pragma once

#include <string>

#include "experiments.h"
#include "splitcheck/properties/json_fwd.h"

namespace splitcheck {

// Adds `content`, or `before` and `after`, to `rule`, and returns the same in words. It does
// neither if the bytes have no simple pattern.
std::string DescribeBytes(Experiments& experiments, const Failure& failure, Json& rule);

}  // namespace splitcheck
