// A record as a cell of a table: bytes in quotes, or a row as a list of its fields.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace splitcheck {

struct ParsedRecord {
  std::string offset;  // Such as "12: ", if offsets are compared.
  bool is_row = false;
  std::vector<std::optional<std::string>> fields;  // One, unless it is a row. No value is NULL.
};

// Undoes FormatRow if `may_be_row` and the record has that form.
ParsedRecord ParseRecord(std::string_view record, bool has_offset, bool may_be_row);

struct Difference {
  std::size_t field = 0;
  std::size_t byte = 0;
};

Difference FirstDifference(const ParsedRecord& left, const ParsedRecord& right);

// None if it takes more than `width` columns, or cannot be shown whole.
std::optional<std::string> WholeRecord(const ParsedRecord& record, std::size_t width);

std::string RecordAround(const ParsedRecord& record, Difference at, std::size_t width);

}  // namespace splitcheck
