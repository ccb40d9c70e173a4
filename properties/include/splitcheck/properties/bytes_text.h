// Arbitrary bytes as text that is safe in any terminal, and back.
#pragma once

#include <string>
#include <string_view>

#include "splitcheck/reader/error.h"

namespace splitcheck {

// Printable ASCII only: \n, \r, \t, \\, and \xNN for any other byte that is not.
std::string Escape(std::string_view bytes);
// The same for a message, whose line feeds and backslashes stay as they are.
std::string Printable(std::string_view message);
// Takes C escapes. \x takes exactly two digits.
Result<std::string> Unescape(std::string_view text);

std::string ToHex(std::string_view bytes);
Result<std::string> FromHex(std::string_view hex);

}  // namespace splitcheck
