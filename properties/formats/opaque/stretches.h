// Guesses at the stretches that can be deleted from a file of an unknown format.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "splitcheck/reader/range.h"

namespace splitcheck {

using Offsets = std::vector<std::uint64_t>;

// For each of some strings that may frame records, the offsets at which it recurs.
std::vector<Offsets> RecurringPlaces(std::string_view content);

// Guesses at how to divide a large file, at such strings, into a header and parts of one to two
// times `part_size`. Each has the end of the header, which may be 0, and then that of every part.
std::vector<Offsets> DivisionsInto(std::uint64_t part_size, std::string_view content);

// A bounded number of stretches between two of `places`, or from one to an end of the file, each
// over about `gaps` of the gaps between them.
std::vector<Range> StretchesBetween(Offsets places, std::uint64_t file_size, std::size_t gaps);

}  // namespace splitcheck
