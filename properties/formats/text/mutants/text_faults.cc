// Faults in which a reader gives meaning to bytes that are only data.
#include <algorithm>

#include "splitcheck/reader/transcode.h"
#include "text_reader.h"

namespace splitcheck::mutants {
namespace {

struct SplitAware : TextReader {
  bool OpensLaterSplit() const { return start != 0 && records.size() == 1; }
};

struct TrimsBlanks : TextReader {
  bool Keeps(const Line&, std::string& record) override {
    record.erase(record.find_last_not_of(" \t") + 1);
    return true;
  }
};

struct EndsAtNul : TextReader {
  bool Keeps(const Line&, std::string& record) override {
    record.resize(std::min(record.find('\0'), record.size()));
    return true;
  }
};

struct DropsFinalCtrlZ : TextReader {
  bool Keeps(const Line& line, std::string& record) override {
    return line.end < file.size() || record != "\x1a";
  }
};

struct IgnoresBadUtf8 : TextReader {
  bool Keeps(const Line&, std::string& record) override {
    if (!IsUtf8(record)) std::erase_if(record, [](unsigned char byte) { return byte >= 0x80; });
    return true;
  }
};

struct BreaksAtLineSeparator : TextReader {
  std::size_t TerminatorAt(std::size_t position) override {
    return file.substr(position, 3) == "\u2028" ? 3 : TextReader::TerminatorAt(position);
  }
};

struct StripsBomInEverySplit : SplitAware {
  bool Keeps(const Line&, std::string& record) override {
    if (OpensLaterSplit() && record.starts_with("\xEF\xBB\xBF")) record.erase(0, 3);
    return true;
  }
};

struct SkipsCommentInEverySplit : SplitAware {
  bool Keeps(const Line&, std::string& record) override {
    return !(OpensLaterSplit() && record.starts_with('#'));
  }
};

struct KnowsHeaderByItsText : TextReader {
  bool Keeps(const Line&, std::string& record) override {
    return options.skip_header == 0 || start == 0 || record != file.substr(0, Scan(0).end);
  }
};

struct DropsRepeatAcrossCut : SplitAware {
  bool Keeps(const Line& line, std::string& record) override {
    return !(OpensLaterSplit() && file.substr(0, line.start).ends_with('\n' + record + '\n'));
  }
};

struct DelimiterIsAPattern : TextReader {
  std::size_t TerminatorAt(std::size_t position) override {
    return options.delimiter == "." ? 1 : TextReader::TerminatorAt(position);
  }
};

struct ComparesSignedBytes : TextReader {
  std::size_t TerminatorAt(std::size_t position) override {
    const bool never_equal = static_cast<signed char>(file[position]) < 0;
    return never_equal ? 0 : TextReader::TerminatorAt(position);
  }
};

}  // namespace

ReaderTable TextFaults() {
  // With no dialect declared, the probe must not take the fault for one.
  const Intent probed = {.declares_dialect = false};
  const Intent delimited = {.can = {.options = {Option::kDelimiter}}};
  return {{"blanks-trimmed", 1, "Trims blanks off a record's end", Text<TrimsBlanks>(probed)},
          {"nul-ends-record", 1, "Takes a record for a C string", Text<EndsAtNul>(probed)},
          {"ctrl-z-dropped", 1, "Drops a Ctrl-Z that ends the file", Text<DropsFinalCtrlZ>(probed)},
          {"bad-utf8-ignored", 1, "Silently drops bytes that are not UTF-8",
           Text<IgnoresBadUtf8>(probed)},
          {"unicode-line-end", 4, "Ends a line at U+2028", Text<BreaksAtLineSeparator>(probed)},
          {"bom-in-every-split", 5, "Strips a byte order mark from each split's first record",
           Text<StripsBomInEverySplit>()},
          {"comment-in-every-split", 3, "Skips a later split's first records if they start with #",
           Text<SkipsCommentInEverySplit>()},
          {"header-by-text", 3, "Drops records that equal the header",
           Text<KnowsHeaderByItsText>({.can = {.options = {Option::kSkipHeader}}})},
          {"repeat-across-cut", 4, "Takes an equal record after a cut for an overlap",
           Text<DropsRepeatAcrossCut>()},
          {"delimiter-as-pattern", 1, "Uses its delimiter as a regular expression",
           Text<DelimiterIsAPattern>(delimited)},
          {"delimiter-high-byte", 3, "Never finds a delimiter that starts past 0x7F",
           Text<ComparesSignedBytes>(delimited)}};
}

}  // namespace splitcheck::mutants
