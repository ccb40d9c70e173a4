#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace splitcheck {

struct CsvField {
  std::string text;
  bool quoted = false;
};

// The fields of one RFC 4180 row without its line end, or nothing if it is malformed.
std::optional<std::vector<CsvField>> ParseCsvRow(std::string_view row, char quote);

}  // namespace splitcheck
