#pragma once

#include <cstdint>

#include "splitcheck/reader/internal/decoded_file.h"
#include "splitcheck/reader/internal/framing.h"

namespace splitcheck::internal {

// Steps back from `position` to one that follows no escape and is inside no possible terminator. A
// search from there finds the same terminators as one from the file's start, quotes aside. It may
// stop short once its Record::offset is at most `floor`. The result is in the window.
Result<std::uint64_t> FindSafePoint(DecodedFile& file, const Framing& framing,
                                    std::uint64_t position, std::uint64_t floor);

}  // namespace splitcheck::internal
