// Sizes and durations as people write them.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "splitcheck/reader/error.h"

namespace splitcheck {

// A whole number with an optional unit: K, M, G, T or KiB... (powers of 1024), or KB... (of 1000).
Result<std::uint64_t> ParseSize(std::string_view text);

// A positive number of ms, s, m, h or d. A bare number is seconds.
Result<std::chrono::duration<double>> ParseDuration(std::string_view text);

// "1 byte", "12,345 bytes".
std::string Counted(std::uint64_t count, std::string_view noun);

}  // namespace splitcheck
