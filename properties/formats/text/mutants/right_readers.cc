// Readers that differ with reason, none of which may be accused.
#include <stdexcept>

#include "splitcheck/reader/transcode.h"
#include "text_reader.h"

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

ReaderTable RightReaders() {
  const Capabilities options = {.options = {Option::kDelimiter, Option::kQuote, Option::kEscape,
                                            Option::kSkipHeader, Option::kMaxLineLength},
                                .past_end = true};
  // For readers that leave their dialect to the probe.
  const auto probed = [](Owner owner, Dialect dialect, Capabilities can = {}) {
    return Intent{owner, dialect, std::move(can), /*declares_dialect=*/false};
  };
  return {
      {"right-earlier", kNoFault, "The earlier split owns a record on a cut",
       Text<TextReader>({.can = options})},
      {"right-later", kNoFault, "The later split owns a record on a cut",
       Text<TextReader>({.owner = Owner::kLater, .can = options})},
      {"right-utf16", kNoFault, "Reads UTF-16",
       Text<TextReader>({.can = {.options = {Option::kEncoding}}})},
      {"right-lf-crlf", kNoFault, "A lone CR is data, and so is a byte order mark",
       Text<TextReader>(probed(Owner::kLater, {.line_ends = {.cr = false}, .bom = Bom::kKeep}))},
      {"right-crlf-only", kNoFault, "Only CRLF ends a line",
       Text<TextReader>(probed(Owner::kEarlier, {.line_ends = {.lf = false, .cr = false}}))},
      {"right-by-count", kNoFault, "Plans a number of splits, and keeps each LF",
       Text<TextReader>(probed(Owner::kLater,
                               {{.crlf = false, .cr = false}, Terminator::kKeep, Bom::kKeep},
                               {.drive = Drive::kCount}))},
      {"right-by-size", kNoFault, "Plans by size, skips a header and drops empty lines",
       Text<TextReader>(probed(Owner::kEarlier, {.empty_lines = EmptyLines::kDrop},
                               {.drive = Drive::kSize, .options = {Option::kSkipHeader}}))},
      {"right-unordered", kNoFault, "Gives its records in no particular order",
       Text<TextReader>(probed(Owner::kLater, {}, {.ordered = false}))},
      {"right-utf8", kNoFault, "Fails on bytes that are not UTF-8",
       Text<StrictUtf8>(probed(Owner::kEarlier, {}))},
      {"right-normalising", kNoFault, "Turns each line end into LF, and drops blank lines",
       Text<TextReader>(
           {.dialect = {.terminator = Terminator::kLf, .empty_lines = EmptyLines::kDropBlank}})},
      {"right-hidden", kNoFault, "Plans by size, and does not show its splits",
       Text<TextReader>({.can = {.drive = Drive::kSize}, .hides_splits = true})},
      {"right-hidden-ranges", kNoFault, "Takes ranges, and answers with one list",
       Text<TextReader>({.hides_splits = true})}};
}

}  // namespace splitcheck::mutants
