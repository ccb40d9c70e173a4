#pragma once

#include <cstdint>
#include <string_view>

#include "reader/errors.h"
#include "splitcheck/reader/internal/window.h"

namespace splitcheck::internal {

inline std::uint64_t BigEndian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
  return number;
}

inline std::uint64_t LittleEndian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (std::size_t i = bytes.size(); i != 0; --i) {
    number = number << 8 | static_cast<unsigned char>(bytes[i - 1]);
  }
  return number;
}

// Whether `bytes` start with `magic`, or end too soon to tell.
inline bool MayStartWith(std::string_view bytes, std::string_view magic) {
  return magic.starts_with(bytes.substr(0, magic.size()));
}

// A codec's place in the stored bytes. Views last until the next call.
struct StoredInput {
  // The bytes at hand: `count` or more, unless the file ends first.
  Result<std::string_view> Peek(std::uint64_t count) { return window.Fetch(position, count); }

  // Passes exactly `count` bytes, which a whole file has.
  Result<std::string_view> Take(std::uint64_t count) {
    auto bytes = Peek(count);
    if (!bytes) return bytes;
    if (bytes->size() < count) return Truncated(codec, position + bytes->size());
    position += count;
    return bytes->substr(0, count);
  }

  Window window;
  Codec codec;
  std::uint64_t position = 0;
};

}  // namespace splitcheck::internal
