#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "splitcheck/reader/options.h"

namespace splitcheck {

// Converts between UTF-8, which Encoding::kBytes stands for here, and UTF-16. Gives nothing if
// `text` is not well formed.
std::optional<std::string> Transcode(std::string_view text, Encoding from, Encoding to);

bool IsUtf8(std::string_view text);

}  // namespace splitcheck
