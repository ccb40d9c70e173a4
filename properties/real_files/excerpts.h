// Parts of a real file, as cases that are small enough to shrink.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "file_reading.h"
#include "text_file.h"

namespace splitcheck {

// Returns true to end the visit.
using CaseVisitor = std::function<bool(const Case&)>;

// The header, and the whole records within `margin` bytes of the decoded offset `cut`, cut there.
// Nothing if those records are too long to hold.
std::optional<Case> ExcerptAround(const TextFile& file, std::uint64_t cut, std::uint64_t margin);

// The header, and whole records of about `length` bytes from `start`, unsplit. It moves `start`,
// which is 0 at first, to the next record.
std::optional<Case> NextExcerpt(const TextFile& file, std::uint64_t& start, std::uint64_t length);

// Offers excerpts that may fail as `wrong` did, the likeliest and smallest first.
void VisitSuspects(const TextFile& file, const FileReading& wrong, std::uint64_t split_size,
                   const CaseVisitor& visit);

// Offsets beside the punctuation and line ends of one record of each shape, the rarest first.
std::vector<std::uint64_t> UnusualCuts(const TextFile& file);

}  // namespace splitcheck
