#include "record_text.h"

#include <algorithm>

#include "splitcheck/properties/csv.h"
#include "splitcheck/properties/legible.h"

namespace splitcheck {
namespace {

using Fields = std::vector<std::optional<std::string>>;

std::optional<Fields> ParseRow(std::string_view record) {
  const auto parsed = record.empty() ? std::vector<CsvField>() : ParseCsvRow(record, '"');
  if (!parsed) return std::nullopt;
  Fields fields;
  for (const CsvField& field : *parsed) {
    if (!field.quoted && field.text != "NULL") return std::nullopt;
    fields.push_back(field.quoted ? std::optional(field.text) : std::nullopt);
  }
  return fields;
}

std::string Framed(const ParsedRecord& record, const std::string& fields) {
  return record.offset + (record.is_row ? '[' + fields + ']' : fields);
}

}  // namespace

ParsedRecord ParseRecord(std::string_view record, bool has_offset, bool may_be_row) {
  ParsedRecord parsed;
  const std::size_t colon = record.find_first_not_of("0123456789");
  if (has_offset && colon != std::string_view::npos && record[colon] == ':') {
    parsed.offset = std::string(record.substr(0, colon)) + ": ";
    record.remove_prefix(colon + 1);
  }
  std::optional<Fields> fields = may_be_row ? ParseRow(record) : std::nullopt;
  parsed.is_row = fields.has_value();
  parsed.fields = fields ? std::move(*fields) : Fields{std::string(record)};
  return parsed;
}

Difference FirstDifference(const ParsedRecord& left, const ParsedRecord& right) {
  const auto [one, other] = std::ranges::mismatch(left.fields, right.fields);
  Difference at{.field = static_cast<std::size_t>(one - left.fields.begin())};
  if (one != left.fields.end() && other != right.fields.end() && *one && *other) {
    at.byte = std::ranges::mismatch(**one, **other).in1 - (*one)->begin();
  }
  return at;
}

std::optional<std::string> WholeRecord(const ParsedRecord& record, std::size_t width) {
  std::string fields;
  for (const std::optional<std::string>& field : record.fields) {
    const std::string text = field ? Literal(*field) : "NULL";
    fields.append(fields.empty() ? "" : ", ").append(text);
    if (Columns(Framed(record, fields)) > width || text.find(" bytes... \"") != std::string::npos) {
      return std::nullopt;
    }
  }
  return Framed(record, fields);
}

std::string RecordAround(const ParsedRecord& record, Difference at, std::size_t width) {
  if (record.fields.empty()) return Framed(record, "");
  const std::size_t index = std::min(at.field, record.fields.size() - 1);
  const std::string before = index > 0 ? "..., " : "";
  const std::string after = index + 1 < record.fields.size() ? ", ..." : "";
  const std::size_t room = width - std::min(width, Framed(record, before + after).size());
  const std::optional<std::string>& field = record.fields[index];
  const std::size_t byte = index == at.field ? at.byte : std::string::npos;
  return Framed(record, before + (field ? Around(*field, byte, room) : "NULL") + after);
}

}  // namespace splitcheck
