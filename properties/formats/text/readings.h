// The bits of a Reading: points on which right readers differ.
#pragma once

#include <array>
#include <string_view>

#include "splitcheck/properties/dialect.h"

namespace splitcheck {

// Otherwise an escape covers a whole terminator.
inline constexpr Reading kEscapeCoversOneByte = 1 << 0;
// Only the byte before the LF is looked at, so an escape before CRLF does nothing.
inline constexpr Reading kEscapeIgnoresCrlf = 1 << 1;
// Otherwise an escaped quote is data.
inline constexpr Reading kEscapeIgnoresQuotes = 1 << 2;
// Otherwise a quote opens anywhere.
inline constexpr Reading kQuoteOpensOnlyAField = 1 << 3;
// Otherwise a line that would be dropped still counts as one of the header's.
inline constexpr Reading kHeaderIgnoresDroppedLines = 1 << 4;
inline constexpr Reading kLoneBomIsARecord = 1 << 5;
// Otherwise the records of a UTF-16 file are its own code units.
inline constexpr Reading kRecordsAreUtf8 = 1 << 6;
inline constexpr Reading kEmptyFieldIsNull = 1 << 7;
inline constexpr Reading kQuotedEmptyFieldIsNull = 1 << 8;

// As case files and adapters name them, from the lowest bit.
inline constexpr std::array<std::string_view, 9> kReadingNames = {
    "escape_covers_one_byte",   "escape_ignores_crlf",          "escape_ignores_quotes",
    "quote_opens_only_a_field", "header_ignores_dropped_lines", "lone_bom_is_a_record",
    "records_are_utf8",         "empty_field_is_null",          "quoted_empty_field_is_null"};

}  // namespace splitcheck
