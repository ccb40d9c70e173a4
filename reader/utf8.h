// The part of transcode.cc that writes into a caller's buffer.
#pragma once

#include <cstddef>
#include <string_view>

#include "splitcheck/reader/options.h"

namespace splitcheck {

// The largest result, and a vector that may be written past it.
constexpr std::size_t RoomForUtf8(std::size_t utf16_bytes) { return utf16_bytes / 2 * 3 + 16; }

// Writes UTF-16 as UTF-8 at `out`, which has RoomForUtf8(). Returns the end of what it wrote, or
// null if `units` is not well formed.
char* WriteUtf8(std::string_view units, Encoding encoding, char* out);

}  // namespace splitcheck
