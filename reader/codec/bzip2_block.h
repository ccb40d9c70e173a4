// Single bzip2 blocks, which start at any bit of a file. A "bit" here is an offset in bits.
#pragma once

#include <cstdint>
#include <string>

#include "splitcheck/reader/internal/window.h"

namespace splitcheck::internal {

inline constexpr int kMarkerBits = 48;
inline constexpr int kCrcBits = 32;
inline constexpr std::uint64_t kBlockMarker = 0x314159265359;
inline constexpr std::uint64_t kEndMarker = 0x177245385090;

// The number in the `count` bits at `bit`; at most 56.
Result<std::uint64_t> ReadBits(Window& stored, std::uint64_t bit, int count);

// The first and the last bit in [from, to) at which the bits spell kBlockMarker, or kNowhere. A
// block's data can spell it too.
Result<std::uint64_t> FindBlockMarker(Window& stored, std::uint64_t from, std::uint64_t to);
Result<std::uint64_t> FindLastBlockMarker(Window& stored, std::uint64_t from, std::uint64_t to);

// Decodes the block whose marker is at `bit`, and checks its CRC and that one of the two markers
// follows at once. Returns that marker's bit. It never goes back in `stored`.
Result<std::uint64_t> DecodeBlock(Window& stored, std::uint64_t bit, std::string& decoded);

}  // namespace splitcheck::internal
