#include "splitcheck/properties/model.h"

#include <algorithm>
#include <array>

#include "lines.h"
#include "splitcheck/properties/csv.h"
#include "splitcheck/properties/readings.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck {
namespace {

bool IsControl(unsigned char byte) {
  return (byte < ' ' && byte != '\t' && byte != '\r' && byte != '\n') || byte == 0x7F;
}

// Turns a file's lines into its records.
class Parser {
 public:
  Parser(std::string_view content, const ReadOptions& options, const Dialect& dialect,
         Reading reading)
      : content_(content),
        options_(WithQuoteOf(dialect, options)),
        dialect_(dialect),
        reading_((reading & ~dialect.settled.questions) | dialect.settled.answers) {
    if (dialect.rows) columns_ = CountColumns();
  }

  std::size_t columns() const { return columns_; }

  template <typename Visit>
  bool Run(const Visit& visit) {
    LineScanner lines(content_, options_, dialect_, reading_);
    std::uint64_t headers_left = options_.skip_header;
    while (const std::optional<Line> line = lines.Next()) {
      if (!IsValid(*line)) return false;
      const bool dropped = IsDropped(*line);
      if (headers_left > 0) {
        const bool ignorable = dropped || IsNullRow(*line);
        if (!ignorable || !Has(kHeaderIgnoresDroppedLines)) --headers_left;
      } else if (!dropped) {
        visit(RecordOf(*line), line->offset);
      }
    }
    return lines.valid();
  }

 private:
  bool Has(Reading bit) const { return (reading_ & bit) != 0; }

  char Quote() const { return options_.quote.value_or('"'); }

  std::string Encoded(char symbol) const {
    return *Transcode({&symbol, 1}, Encoding::kBytes, options_.encoding);
  }

  std::size_t CountColumns() const {
    LineScanner lines(content_, options_, dialect_, reading_);
    while (const std::optional<Line> line = lines.Next()) {
      if (line->text.empty() || IsDropped(*line)) continue;
      const auto fields = ParseCsvRow(line->text, Quote());
      return fields ? fields->size() : 1;
    }
    return 1;
  }

  bool IsValid(const Line& line) {
    if (options_.encoding != Encoding::kBytes) {
      const bool needs_text = Has(kRecordsAreUtf8) || dialect_.bytes != Bytes::kAny;
      if (needs_text && !Transcode(line.whole(), options_.encoding, Encoding::kBytes)) return false;
    } else if (dialect_.bytes != Bytes::kAny) {
      if (!IsUtf8(line.text) || !IsUtf8(line.terminator)) return false;
      if (dialect_.bytes == Bytes::kText && std::ranges::any_of(line.text, IsControl)) return false;
    }
    if (!dialect_.mixed_line_ends && !line.terminator.empty()) {
      if (first_terminator_.empty()) first_terminator_ = line.terminator;
      if (line.terminator != first_terminator_) return false;
    }
    if (!dialect_.rows || IsDropped(line)) return true;
    if (!options_.quote && line.text.find('"') != std::string_view::npos) return false;
    const auto fields = ParseCsvRow(line.text, Quote());
    return fields && fields->size() == columns_;
  }

  bool IsNullRow(const Line& line) const {
    return dialect_.empty_lines == EmptyLines::kNull && line.text.empty() && columns_ == 1;
  }

  bool IsDropped(const Line& line) const {
    if (options_.record_length != 0) return false;
    const std::uint64_t limit = options_.max_line_length;
    if (limit != 0 && line.whole().size() >= limit) return true;
    if (dialect_.empty_lines == EmptyLines::kDropBlank) {
      return line.text.find_first_not_of(" \t") == std::string_view::npos;
    }
    return line.text.empty() && dialect_.empty_lines != EmptyLines::kKeep && !IsNullRow(line);
  }

  // Valid until the next call.
  std::string_view RecordOf(const Line& line) {
    if (dialect_.rows) return record_ = CsvRecord(line);
    std::string_view text = dialect_.terminator == Terminator::kStrip ? line.text : line.whole();
    if (dialect_.terminator == Terminator::kLf && options_.delimiter.empty() &&
        !line.terminator.empty()) {
      text = record_ = std::string(line.text) + Encoded('\n');
    }
    if (options_.separator) return record_ = KeyValueRecord(text);
    if (Has(kRecordsAreUtf8)) return record_ = Output(text);
    return text;
  }

  std::string Output(std::string_view text) const {
    const Encoding to = Has(kRecordsAreUtf8) ? Encoding::kBytes : options_.encoding;
    return *Transcode(text, options_.encoding, to);
  }

  std::string KeyValueRecord(std::string_view text) const {
    const std::string separator = Encoded(*options_.separator);
    std::size_t at = 0;
    while (at < text.size() && !text.substr(at).starts_with(separator)) at += separator.size();
    const std::string key = Output(text.substr(0, at));
    const std::string value = Output(text.substr(std::min(at + separator.size(), text.size())));
    return FormatRow(std::array<Field, 2>{key, value});
  }

  std::string CsvRecord(const Line& line) const {
    const std::vector<CsvField> parsed = *ParseCsvRow(line.text, Quote());
    std::vector<Field> fields;
    for (const CsvField& field : parsed) {
      const Reading empty_is_null = field.quoted ? kQuotedEmptyFieldIsNull : kEmptyFieldIsNull;
      const bool null = IsNullRow(line) || (field.text.empty() && Has(empty_is_null));
      fields.push_back(null ? Field() : Field(field.text));
    }
    return FormatRow(fields);
  }

  std::string_view content_;
  const ReadOptions options_;
  const Dialect& dialect_;
  Reading reading_;
  std::size_t columns_ = 0;
  std::string_view first_terminator_;
  std::string record_;
};

}  // namespace

ReadOptions WithQuoteOf(const Dialect& dialect, ReadOptions options) {
  if (dialect.quotes && !options.quote) options.quote = '"';
  return options;
}

std::vector<Reading> Readings(const ReadOptions& options, const Dialect& dialect) {
  const bool drops_lines = options.max_line_length != 0 || dialect.empty_lines != EmptyLines::kKeep;
  Reading open = dialect.bom == Bom::kStrip ? kLoneBomIsARecord : 0;
  if (options.escape) open |= kEscapeCoversOneByte | kEscapeIgnoresCrlf;
  if (options.escape && options.quote) open |= kEscapeIgnoresQuotes;
  if (options.quote && !dialect.rows) open |= kQuoteOpensOnlyAField;
  if (options.skip_header != 0 && drops_lines) open |= kHeaderIgnoresDroppedLines;
  if (options.encoding != Encoding::kBytes) open |= kRecordsAreUtf8;
  if (dialect.rows) open |= kEmptyFieldIsNull | kQuotedEmptyFieldIsNull;
  open &= ~dialect.settled.questions;

  std::vector<Reading> readings;
  for (Reading reading = 0; reading <= open; ++reading) {
    if ((reading & ~open) == 0) readings.push_back(reading);
  }
  return readings;
}

bool RunModel(std::string_view content, const ReadOptions& options, const Dialect& dialect,
              Reading reading, ModelOutput& output) {
  Parser parser(content, options, dialect, reading);
  output.records.Clear();
  output.offsets.clear();
  output.columns = parser.columns();
  return parser.Run([&](std::string_view record, std::uint64_t offset) {
    output.records.Add(record);
    output.offsets.push_back(offset);
  });
}

bool VisitModel(std::string_view content, const ReadOptions& options, const Dialect& dialect,
                Reading reading,
                const std::function<void(std::string_view record, std::uint64_t offset)>& visit) {
  return Parser(content, options, dialect, reading).Run(visit);
}

}  // namespace splitcheck
