// Faults in which a reader gives meaning to bytes that are only data.
#include <algorithm>

#include "catalog.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck::mutants {
namespace {

struct Editing : TextReader {
  void Emit(const Line& line) override {
    const std::size_t before = records.size();
    TextReader::Emit(line);
    if (records.size() > before && !Keeps(line, records.back())) records.pop_back();
  }

  // It may also change the record.
  virtual bool Keeps(const Line& line, std::string& record) = 0;

  bool OpensLaterSplit() const { return start != 0 && records.size() == 1; }
};

struct TrimsBlanks : Editing {
  bool Keeps(const Line&, std::string& record) override {
    record.erase(record.find_last_not_of(" \t") + 1);
    return true;
  }
};

struct EndsAtNul : Editing {
  bool Keeps(const Line&, std::string& record) override {
    record.resize(std::min(record.find('\0'), record.size()));
    return true;
  }
};

struct DropsFinalCtrlZ : Editing {
  bool Keeps(const Line& line, std::string& record) override {
    return line.end < file.size() || record != "\x1a";
  }
};

struct IgnoresBadUtf8 : Editing {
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

struct StripsBomInEverySplit : Editing {
  bool Keeps(const Line&, std::string& record) override {
    if (OpensLaterSplit() && record.starts_with("\xEF\xBB\xBF")) record.erase(0, 3);
    return true;
  }
};

struct SkipsCommentInEverySplit : Editing {
  bool Keeps(const Line&, std::string& record) override {
    return !(OpensLaterSplit() && record.starts_with('#'));
  }
};

struct KnowsHeaderByItsText : Editing {
  bool Keeps(const Line&, std::string& record) override {
    return options.skip_header == 0 || start == 0 || record != file.substr(0, Scan(0).end);
  }
};

struct DropsRepeatAcrossCut : Editing {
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

void AddTextFaults(Catalog& catalog) {
  // These declare no dialect, so the probe must not take their faults for one.
  const Intent probed = {.declares_dialect = false};
  const Intent delimited = {.can = {.options = {Option::kDelimiter}}};
  catalog.Faulty<TrimsBlanks>("blanks-trimmed", 1, "Trims blanks off a record's end", probed);
  catalog.Faulty<EndsAtNul>("nul-ends-record", 1, "Takes a record for a C string", probed);
  catalog.Faulty<DropsFinalCtrlZ>("ctrl-z-dropped", 1, "Drops a Ctrl-Z that ends the file", probed);
  catalog.Faulty<IgnoresBadUtf8>("bad-utf8-ignored", 1, "Silently drops bytes that are not UTF-8",
                                 probed);
  catalog.Faulty<BreaksAtLineSeparator>("unicode-line-end", 4, "Ends a line at U+2028", probed);
  catalog.Faulty<StripsBomInEverySplit>("bom-in-every-split", 5,
                                        "Strips a byte order mark from each split's first record");
  catalog.Faulty<SkipsCommentInEverySplit>(
      "comment-in-every-split", 3, "Skips a later split's first records if they start with #");
  catalog.Faulty<KnowsHeaderByItsText>("header-by-text", 3, "Drops records that equal the header",
                                       {.can = {.options = {Option::kSkipHeader}}});
  catalog.Faulty<DropsRepeatAcrossCut>("repeat-across-cut", 4,
                                       "Takes an equal record after a cut for an overlap");
  catalog.Faulty<DelimiterIsAPattern>("delimiter-as-pattern", 1,
                                      "Uses its delimiter as a regular expression", delimited);
  catalog.Faulty<ComparesSignedBytes>("delimiter-high-byte", 3,
                                      "Never finds a delimiter that starts past 0x7F", delimited);
}

}  // namespace splitcheck::mutants
