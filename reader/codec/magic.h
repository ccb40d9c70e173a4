// How each codec's members start. The tests pass on bytes that end too soon to fail them.
#pragma once

#include <string_view>

#include "reader/codec/stored_input.h"

namespace splitcheck::internal {

inline constexpr std::string_view kGzipMagic = "\x1F\x8B\x08";

// Deflate with a window of at most 32 KiB, and a right check value.
inline bool MayStartZlib(std::string_view head) {
  if (!head.empty() && (head[0] & 0x8F) != 8) return false;
  return head.size() < 2 || BigEndian(head.substr(0, 2)) % 31 == 0;
}

// A frame of data, or one of the 16 kinds that are to be skipped.
inline bool MayStartZstd(std::string_view head) {
  return MayStartWith(head, "\x28\xB5\x2F\xFD") ||
         ((head[0] & 0xF0) == 0x50 && MayStartWith(head.substr(1), "\x2A\x4D\x18"));
}

inline bool MayStartBzip2(std::string_view head) {
  return MayStartWith(head, "BZh") && (head.size() < 4 || (head[3] >= '1' && head[3] <= '9'));
}

}  // namespace splitcheck::internal
