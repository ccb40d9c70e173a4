// Not part of the interface. It is here so that a RecordReader needs no heap memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "splitcheck/reader/options.h"

namespace splitcheck::internal {

// Where records end: the options, in the form that a search uses.
struct Framing {
  // A code unit's bytes, the first one lowest.
  using Unit = std::int32_t;
  static constexpr Unit kNoUnit = -1;

  // The options must be valid.
  void Configure(const ReadOptions& options);

  Unit UnitAt(const char* bytes) const {
    const Unit first = static_cast<unsigned char>(bytes[0]);
    return unit_size == 1 ? first : first | static_cast<unsigned char>(bytes[1]) << 8;
  }

  // Between a unit and its number, either way.
  Unit CodeOf(Unit unit) const { return lf == '\n' ? unit : unit >> 8 | (unit & 0xFF) << 8; }

  // Whether a search that starts in mid-file must first step back to a safe point.
  bool looks_back() const { return overlaps || escape != kNoUnit; }

  bool plain_lines() const {
    return delimiter.empty() && terminator_size == 1 && quote == kNoUnit && escape == kNoUnit;
  }

  std::string delimiter;  // In the file's encoding.
  std::string_view byte_order_mark;
  std::uint64_t record_length = 0;
  std::size_t unit_size = 1;
  std::size_t terminator_size = 1;  // CRLF is twice this.
  std::size_t anchor_distance = 1;  // From a record's anchor to its start.
  Unit lf = '\n';
  Unit cr = '\r';
  Unit quote = kNoUnit;
  Unit escape = kNoUnit;
  Unit separator = kNoUnit;
  bool overlaps = false;  // Two matches of the delimiter can share bytes.
};

}  // namespace splitcheck::internal
