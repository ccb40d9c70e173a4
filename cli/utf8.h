// Records in UTF-16 are printed as UTF-8. iconv would take most of the time of a `read`.
#pragma once

#include <cstddef>
#include <string_view>

#include "splitcheck/reader/options.h"

namespace splitcheck::cli {

constexpr std::size_t LargestUtf8Size(std::size_t utf16_bytes) { return utf16_bytes / 2 * 3; }

// Writes whole code units as UTF-8 at `out`, which has room for LargestUtf8Size(). Returns the end
// of what it wrote, or null if a surrogate lacks its partner.
char* WriteUtf8(std::string_view units, Encoding encoding, char* out);

}  // namespace splitcheck::cli
