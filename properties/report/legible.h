// Bytes and messages for people to read. Ordinary letters such as é stay as they are. Control,
// bidirectional, combining and invisible characters, and whatever is not UTF-8, are escaped.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace splitcheck {

// As Printable: line feeds and backslashes stay.
std::string Legible(std::string_view message);
// As Escape: on one line.
std::string LegibleLine(std::string_view name);
// As Quote: in double quotes, with long repeats counted.
std::string Literal(std::string_view bytes);

// The Literal, or if that is wider than about `width`, its two ends.
std::string BothEnds(std::string_view bytes, std::size_t width);
// The bytes around offset `at`, in about `width` columns, with "..." for what is left out. Strings
// that agree up to `at` start at the same byte.
std::string Around(std::string_view bytes, std::size_t at, std::size_t width);

// How many columns of a terminal a result of these functions takes.
std::size_t Columns(std::string_view text);

// Whether `text` has only line feeds and the characters that these functions let through.
bool IsLegible(std::string_view text);

}  // namespace splitcheck
