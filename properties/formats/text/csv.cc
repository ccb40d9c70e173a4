#include "splitcheck/properties/csv.h"

namespace splitcheck {

std::optional<std::vector<CsvField>> ParseCsvRow(std::string_view row, char quote) {
  std::vector<CsvField> fields(1);
  bool in_quotes = false;
  for (std::size_t i = 0; i < row.size(); ++i) {
    CsvField& field = fields.back();
    const char byte = row[i];
    if (in_quotes && byte == quote && i + 1 < row.size() && row[i + 1] == quote) {
      field.text += row[i++];
    } else if (in_quotes && byte == quote) {
      in_quotes = false;
    } else if (!in_quotes && byte == ',') {
      fields.emplace_back();
    } else if (!in_quotes && byte == quote && field.text.empty() && !field.quoted) {
      in_quotes = field.quoted = true;
    } else if (!in_quotes && (byte == quote || field.quoted)) {
      return std::nullopt;
    } else {
      field.text += byte;
    }
  }
  if (in_quotes) return std::nullopt;
  return fields;
}

}  // namespace splitcheck
