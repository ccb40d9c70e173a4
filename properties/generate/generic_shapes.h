// Large files of any format, grown from its small ones by padding and repeating.
#pragma once

#include <cstdint>
#include <vector>

#include "splitcheck/properties/format.h"

namespace splitcheck {

// Marks on round offsets, long records, many records and many splits. A file that the format cannot
// grow stays small. `format` must outlive them.
std::vector<LargeShape> GenericShapes(Format& format);

// Divides a large file at `cuts`, or as near to that as the drive and the codec allow, and draws
// its read conditions. The subject's own settings keep their first values in a stream's first
// cases.
Case CompleteLarge(Format& format, Case file, std::vector<std::uint64_t> cuts,
                   std::uint64_t ordinal, Random& random);

}  // namespace splitcheck
