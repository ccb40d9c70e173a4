// Not part of the interface. It is here so that a RecordReader needs no heap memory.
#pragma once

#include <cstdint>
#include <optional>

#include "splitcheck/reader/internal/framing.h"

namespace splitcheck::internal {

struct Scan;

// Follows two readings of quotes: the reader's, in which any quote opens a quotation, and that of
// CSV parsers, in which only one at a field's start does. It starts at a record.
struct QuoteCheck {
  // Goes over the bytes that `scanned` passed, whose first is at `position`. Returns the position
  // of the first terminator that ends a record in only one of the readings. If later bytes decide
  // whether one is, it takes the scan back to there.
  std::optional<std::uint64_t> FindDisputedEnd(const Framing& framing, Scan& scanned,
                                               std::uint64_t position);

  bool quoted = false;
  bool in_quoted_field = false;
  bool at_field_start = true;
  std::uint8_t mark_bytes =
      0;                    // How much of a byte order mark the file has been seen to start with.
  std::uint64_t stray = 0;  // The position of the quote at which the readings last parted.
};

}  // namespace splitcheck::internal
