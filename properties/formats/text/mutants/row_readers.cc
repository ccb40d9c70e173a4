// Readers whose records are rows of comma-separated fields.
#include <algorithm>
#include <optional>

#include "text_reader.h"

namespace splitcheck::mutants {
namespace {

struct Rows : TextReader {
  using Fields = std::vector<std::optional<std::string>>;

  virtual void Adjust(Fields& /*fields*/) {}

  bool Keeps(const Line&, std::string& record) override {
    Fields fields = {""};
    bool quoted = false;
    char previous = ',';
    for (const char byte : record) {
      if (byte == options.quote) {
        quoted = !quoted;
        if (quoted && previous == byte) *fields.back() += byte;
      } else if (byte == ',' && !quoted) {
        fields.emplace_back("");
      } else {
        *fields.back() += byte;
      }
      previous = byte;
    }
    Adjust(fields);
    record = FormatRow(std::vector<Field>(fields.begin(), fields.end()));
    return true;
  }
};

// It has no option for them.
struct AlwaysQuotes : Rows {
  void Load() override {
    options.quote = '"';
    Rows::Load();
  }
};

struct EmptyIsNull : Rows {
  void Adjust(Fields& fields) override { std::ranges::replace(fields, "", std::nullopt); }
};

struct AlignsAtAnyLineEnd : AlwaysQuotes {
  std::size_t Align() override {
    const std::optional<char> quote = std::exchange(options.quote, std::nullopt);
    const std::size_t first = AlwaysQuotes::Align();
    options.quote = quote;
    return first;
  }
};

struct KeepsDoubledQuotes : AlwaysQuotes {
  void Adjust(Fields& fields) override {
    if (const std::size_t at = fields.back()->find('"'); at != std::string::npos)
      fields.back()->insert(at, 1, '"');
  }
};

struct DropsEmptyLastField : Rows {
  void Adjust(Fields& fields) override {
    if (fields.size() > 1 && fields.back() == "") fields.pop_back();
  }
};

struct NullOnlyInLaterSplits : EmptyIsNull {
  void Adjust(Fields& fields) override {
    if (start != 0) EmptyIsNull::Adjust(fields);
  }
};

// Each of its two readings is legitimate, and both together are not.
struct NullOnlyInLongFiles : EmptyIsNull {
  void Adjust(Fields& fields) override {
    if (file.size() > 40) EmptyIsNull::Adjust(fields);
  }
};

}  // namespace

ReaderTable RowReaders() {
  const Dialect rows = {.empty_lines = EmptyLines::kDrop, .bytes = Bytes::kText, .rows = true};
  const Intent told = {.dialect = rows, .can = {.options = {Option::kQuote, Option::kSkipHeader}}};
  const Intent untold = {.owner = Owner::kLater,
                         .dialect = rows,
                         .can = {.dialect = {.bytes = Bytes::kText, .rows = true}},
                         .declares_dialect = false};
  return {
      {"right-rows", kNoFault, "Gives rows of fields, with quotes if it is told", Text<Rows>(told)},
      {"right-rows-quoted", kNoFault, "Gives rows, and always takes quotes",
       Text<AlwaysQuotes>(untold)},
      {"right-rows-null", kNoFault, "Gives rows whose empty fields are NULL",
       Text<EmptyIsNull>(told)},
      {"rows-align-in-quotes", 3, "Takes quotes untold, but not when it aligns",
       Text<AlignsAtAnyLineEnd>(untold)},
      {"rows-doubled-quote-kept", 4, "A doubled quote stays doubled",
       Text<KeepsDoubledQuotes>(untold)},
      {"rows-empty-last-dropped", 1, "An empty last field is dropped",
       Text<DropsEmptyLastField>(told)},
      {"rows-null-when-split", 3, "Empty fields are NULL after the first split",
       Text<NullOnlyInLaterSplits>(told)},
      {"rows-null-in-long-files", 41, "Empty fields are NULL only in longer files",
       Text<NullOnlyInLongFiles>(told)}};
}

}  // namespace splitcheck::mutants
