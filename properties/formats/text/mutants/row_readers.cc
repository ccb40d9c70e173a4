// Readers whose records are rows of comma-separated fields.
#include <algorithm>
#include <optional>

#include "catalog.h"

namespace splitcheck::mutants {
namespace {

struct Rows : TextReader {
  using Fields = std::vector<std::optional<std::string>>;

  virtual void Adjust(Fields& /*fields*/) {}

  void Emit(const Line& line) override {
    const std::size_t before = records.size();
    TextReader::Emit(line);
    if (records.size() == before) return;
    Fields fields = {""};
    bool quoted = false;
    char previous = ',';
    for (const char byte : records.back()) {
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
    records.back() = FormatRow(std::vector<Field>(fields.begin(), fields.end()));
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

void AddRowReaders(Catalog& catalog) {
  const Dialect rows = {.empty_lines = EmptyLines::kDrop, .bytes = Bytes::kText, .rows = true};
  const Intent told = {.dialect = rows, .can = {.options = {Option::kQuote, Option::kSkipHeader}}};
  const Intent untold = {.owner = Owner::kLater,
                         .dialect = rows,
                         .can = {.dialect = {.bytes = Bytes::kText, .rows = true}},
                         .declares_dialect = false};
  catalog.Right<Rows>("right-rows", "Gives rows of fields, with quotes if it is told", told);
  catalog.Right<AlwaysQuotes>("right-rows-quoted", "Gives rows, and always takes quotes", untold);
  catalog.Right<EmptyIsNull>("right-rows-null", "Gives rows whose empty fields are NULL", told);
  catalog.Faulty<AlignsAtAnyLineEnd>("rows-align-in-quotes", 3,
                                     "Takes quotes untold, but not when it aligns", untold);
  catalog.Faulty<KeepsDoubledQuotes>("rows-doubled-quote-kept", 4, "A doubled quote stays doubled",
                                     untold);
  catalog.Faulty<DropsEmptyLastField>("rows-empty-last-dropped", 1,
                                      "An empty last field is dropped", told);
  catalog.Faulty<NullOnlyInLaterSplits>("rows-null-when-split", 3,
                                        "Empty fields are NULL after the first split", told);
  catalog.Faulty<NullOnlyInLongFiles>("rows-null-in-long-files", 41,
                                      "Empty fields are NULL only in longer files", told);
}

}  // namespace splitcheck::mutants
