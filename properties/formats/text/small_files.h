// Small well-formed files of awkward records.
#pragma once

#include <array>
#include <cstdint>

#include "option_values.h"

namespace splitcheck {

// Most are valid input in the dialect.
Case SmallFile(const TextSpace& space, const ReadOptions& options, Choices& choices);

// Whether the subject can be given a sparse file, and one such, with its cuts.
bool TakesHoles(const TextSpace& space);
Case HoleCase(const TextSpace& space, Choices& choices);

// A file of this content, after two repairs. A last record of fixed length is filled up. And a
// plain file is kept from starting like a compressed one if the subject reads both, since it may
// tell them apart by their first bytes with as much right as by their names.
Case TextFile(const TextSpace& space, const ReadOptions& options, std::string content);

// Of a block's start, and of a stream's end.
inline constexpr std::array<std::uint64_t, 2> kBzip2Markers = {0x314159265359, 0x177245385090};
// Adds a bzip2 block whose stored bits hold `marker` where none is meant, and then a record.
void AppendMarkerLookalike(std::uint64_t marker, Case& file);

}  // namespace splitcheck
