// Faults in the state of quotes and escapes.
#include <algorithm>

#include "text_reader.h"

namespace splitcheck::mutants {
namespace {

struct RawAligner : TextReader {
  // Past the next line end, whatever quotes and escapes say.
  std::size_t AfterLineEnd(std::size_t from) {
    while (from < file.size() && TerminatorAt(from) == 0) ++from;
    return from < file.size() ? from + TerminatorAt(from) : from;
  }
};

struct AlignsWithoutState : RawAligner {
  std::size_t Align() override { return start == 0 ? 0 : AfterLineEnd(start); }
};

struct TrustsLookalikeRows : RawAligner {
  static constexpr int kRowsToTrust = 2;

  bool LooksLikeRows(std::size_t from) {
    const auto commas = [&](const Line& line) {
      return std::ranges::count(file.substr(line.start, line.end - line.start), ',');
    };
    for (int row = 0; row < kRowsToTrust; ++row) {
      const Line line = Scan(from);
      if (line.next == line.end || commas(line) != commas(Scan(0))) return false;
      from = line.next;
    }
    return true;
  }

  std::size_t Align() override {
    const std::size_t guess = AfterLineEnd(start);
    return start != 0 && options.quote && LooksLikeRows(guess) ? guess : TextReader::Align();
  }
};

struct SkipsTooFarAfterEscape : TextReader {
  Line Scan(std::size_t from) override {
    for (std::size_t at = from; at < file.size(); ++at) {
      if (options.escape == file[at]) {
        at += TerminatorAt(at + 1) + 1;
      } else if (const std::size_t length = TerminatorAt(at); length != 0) {
        return {from, at, at + length};
      }
    }
    return {from, file.size(), file.size()};
  }
};

}  // namespace

ReaderTable QuoteFaults() {
  const Intent quotes = {.can = {.options = {Option::kQuote}}};
  const Intent escapes = {.can = {.options = {Option::kEscape}}};
  return {{"quote-state-guessed", 6, "Starts after a line end that is inside quotes",
           Text<AlignsWithoutState>(quotes)},
          {"lookalike-rows", 8, "Starts inside a quoted field that looks like rows",
           Text<TrustsLookalikeRows>(quotes)},
          {"escape-ignored-at-cut", 5, "Starts after an escaped line end",
           Text<AlignsWithoutState>(escapes)},
          {"escape-skips-too-far", 6, "Passes over the byte after an escaped line end",
           Text<SkipsTooFarAfterEscape>(escapes)}};
}

}  // namespace splitcheck::mutants
