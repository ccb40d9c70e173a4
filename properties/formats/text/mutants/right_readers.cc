// Readers that differ with reason, none of which may be accused.
#include <stdexcept>

#include "catalog.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck::mutants {
namespace {

struct StrictUtf8 : TextReader {
  void Emit(const Line& line) override {
    if (!IsUtf8(file.substr(line.start, line.end - line.start)))
      throw std::runtime_error("bad UTF-8");
    TextReader::Emit(line);
  }
};

}  // namespace

void AddRightReaders(Catalog& catalog) {
  const Capabilities options = {.options = {Option::kDelimiter, Option::kQuote, Option::kEscape,
                                            Option::kSkipHeader, Option::kMaxLineLength},
                                .past_end = true};
  catalog.Right<TextReader>("right-earlier", "The earlier split owns a record on a cut",
                            {.can = options});
  catalog.Right<TextReader>("right-later", "The later split owns a record on a cut",
                            {.owner = Owner::kLater, .can = options});
  catalog.Right<TextReader>("right-utf16", "Reads UTF-16",
                            {.can = {.options = {Option::kEncoding}}});

  // These leave their dialect to the probe.
  const auto probed = [](Owner owner, Dialect dialect, Capabilities can = {}) {
    return Intent{owner, dialect, std::move(can), /*declares_dialect=*/false};
  };
  catalog.Right<TextReader>("right-lf-crlf", "A lone CR is data, and so is a byte order mark",
                            probed(Owner::kLater, {.line_ends = {.cr = false}, .bom = Bom::kKeep}));
  catalog.Right<TextReader>("right-crlf-only", "Only CRLF ends a line",
                            probed(Owner::kEarlier, {.line_ends = {.lf = false, .cr = false}}));
  catalog.Right<TextReader>(
      "right-by-count", "Plans a number of splits, and keeps each LF",
      probed(Owner::kLater, {{.crlf = false, .cr = false}, Terminator::kKeep, Bom::kKeep},
             {.drive = Drive::kCount}));
  catalog.Right<TextReader>("right-by-size", "Plans by size, skips a header and drops empty lines",
                            probed(Owner::kEarlier, {.empty_lines = EmptyLines::kDrop},
                                   {.drive = Drive::kSize, .options = {Option::kSkipHeader}}));
  catalog.Right<TextReader>("right-unordered", "Gives its records in no particular order",
                            probed(Owner::kLater, {}, {.ordered = false}));
  catalog.Right<StrictUtf8>("right-utf8", "Fails on bytes that are not UTF-8",
                            probed(Owner::kEarlier, {}));

  catalog.Right<TextReader>(
      "right-normalising", "Turns each line end into LF, and drops blank lines",
      {.dialect = {.terminator = Terminator::kLf, .empty_lines = EmptyLines::kDropBlank}});
  catalog.Right<TextReader>("right-hidden", "Plans by size, and does not show its splits",
                            {.can = {.drive = Drive::kSize}, .hides_splits = true});
  catalog.Right<TextReader>("right-hidden-ranges", "Takes ranges, and answers with one list",
                            {.hides_splits = true});
}

}  // namespace splitcheck::mutants
