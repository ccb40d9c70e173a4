// The bits of a Reading: points on which right readers differ.
#pragma once

#include "splitcheck/properties/model.h"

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

}  // namespace splitcheck
