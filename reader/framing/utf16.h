#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "splitcheck/reader/options.h"

namespace splitcheck {

// The bytes of `utf8` in one of the UTF-16 encodings; nothing if it is not UTF-8.
std::optional<std::string> ToUtf16(std::string_view utf8, Encoding encoding);

}  // namespace splitcheck
