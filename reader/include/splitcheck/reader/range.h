#pragma once

#include <cstdint>
#include <limits>

namespace splitcheck {

// The stored bytes [start, start + length) of a file.
struct Range {
  std::uint64_t start = 0;
  std::uint64_t length = 0;

  // Saturates, so the largest length means "to the end of the file".
  constexpr std::uint64_t end() const {
    constexpr std::uint64_t kLargest = std::numeric_limits<std::uint64_t>::max();
    return length > kLargest - start ? kLargest : start + length;
  }

  friend bool operator==(const Range&, const Range&) = default;
};

}  // namespace splitcheck
