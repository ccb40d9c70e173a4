// The picture that `explain` prints: each split's first and last records, and each cut's
// surroundings.
#pragma once

#include <span>

#include "cli/console.h"
#include "cli/input.h"

namespace splitcheck::cli {

// `splits` are all of the file's, in order.
Result<void> PrintDrawing(const Input& input, std::span<const Split> splits, Printer& out);

}  // namespace splitcheck::cli
