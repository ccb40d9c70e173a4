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
// Escaped and in double quotes. A long repeat reads `"ab"*500`, and the middle of what is still too
// long for a line is left out.
std::string Quote(std::string_view bytes);
std::string QuoteWith(std::string (*escape)(std::string_view), std::string_view bytes);
// As a JSON string, with its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string JsonString(std::string_view text);
// Takes C escapes. \x takes exactly two digits.
Result<std::string> Unescape(std::string_view text);

std::string ToHex(std::string_view bytes);
Result<std::string> FromHex(std::string_view hex);

}  // namespace splitcheck
