// The third stage: files built to reach the vectors, buffers and batch limits that no option shows.
// One file covers every round size up to its own, since a slow subject has time for few of them.
#pragma once

#include "option_values.h"

namespace splitcheck {

std::vector<LargeShape> TextShapes(const TextSpace& space);

}  // namespace splitcheck
