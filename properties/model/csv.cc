#include "properties/model/csv.h"

namespace splitcheck {

std::optional<std::vector<CsvField>> ParseCsvRow(std::string_view row) {
  std::vector<CsvField> fields(1);
  bool in_quotes = false;
  for (std::size_t i = 0; i < row.size(); ++i) {
    CsvField& field = fields.back();
    const char byte = row[i];
    if (in_quotes && row.substr(i, 2) == "\"\"") {
      field.text += row[i++];
    } else if (in_quotes && byte == '"') {
      in_quotes = false;
    } else if (!in_quotes && byte == ',') {
      fields.emplace_back();
    } else if (!in_quotes && byte == '"' && field.text.empty() && !field.quoted) {
      in_quotes = field.quoted = true;
    } else if (!in_quotes && (byte == '"' || field.quoted)) {
      return std::nullopt;
    } else {
      field.text += byte;
    }
  }
  if (in_quotes) return std::nullopt;
  return fields;
}

}  // namespace splitcheck
