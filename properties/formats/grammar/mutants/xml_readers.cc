// Readers of the <row> elements in XML.
#include <algorithm>
#include <utility>

#include "readers.h"

namespace splitcheck::mutants::grammars {
namespace {

class Xml : public RangeReader {
 public:
  using RangeReader::RangeReader;

 protected:
  bool NameEndsAt(std::size_t at) const {
    return at < file_.size() && std::string_view(" \t\r\n/>").find(file_[at]) != kNowhere;
  }

  std::size_t FindRow(std::size_t from) const {
    std::size_t at = file_.find("<row", from);
    while (at != kNowhere && !NameEndsAt(at + 4)) at = file_.find("<row", at + 1);
    return at;
  }

  // The end of the tag, comment, CDATA section or instruction that starts at `at`.
  std::size_t AfterMarkup(std::size_t at) const {
    constexpr std::pair<std::string_view, std::string_view> kSections[] = {
        {"<!--", "-->"}, {"<![CDATA[", "]]>"}, {"<?", "?>"}};
    for (const auto& [open, close] : kSections) {
      if (!file_.substr(at).starts_with(open)) continue;
      return std::min(file_.find(close, at + open.size()), file_.size() - close.size()) +
             close.size();
    }
    for (char quote = 0; ++at < file_.size();) {
      if (quote == 0 && file_[at] == '>') return at + 1;
      if (file_[at] == '"' || file_[at] == '\'') {
        quote = quote == 0 ? file_[at] : quote == file_[at] ? '\0' : quote;
      }
    }
    return file_.size();
  }

  std::size_t Resync(std::size_t from) const override { return FindRow(from); }

  std::size_t EndOf(std::size_t start) const override {
    int depth = 0;
    for (std::size_t at = start; at + 1 < file_.size();) {
      const std::size_t end = AfterMarkup(at);
      const char kind = file_[at + 1];
      if (kind != '!' && kind != '?' && file_[end - 2] != '/') depth += kind == '/' ? -1 : 1;
      if (depth == 0) return end;
      at = std::min(file_.find('<', end), file_.size());
    }
    return file_.size();
  }

  std::size_t NextAfter(std::size_t end) const override {
    std::size_t at = file_.find('<', end);
    while (at != kNowhere && !(file_.substr(at).starts_with("<row") && NameEndsAt(at + 4))) {
      at = file_.find('<', AfterMarkup(at));
    }
    return at;
  }
};

class XmlFromTheStart : public Xml {
  std::size_t Resync(std::size_t from) const override {
    std::size_t start = NextAfter(0);
    while (start < from) start = NextAfter(EndOf(start));
    return start;
  }
};

class XmlNamePrefix : public Xml {
  std::size_t Resync(std::size_t from) const override {
    return std::min(FindRow(from), file_.find("<rowid", from));
  }
};

class XmlTagMustFit : public Xml {
  bool IsPastTheEnd(std::size_t byte) const override { return byte + 4 > range_.end(); }
};

class XmlStepsBackOverTag : public Xml {
  std::size_t Resync(std::size_t from) const override {
    return FindRow(from - std::min<std::size_t>(from, 3));
  }
};

class XmlTouchingRows : public Xml {
  bool IsPastTheEnd(std::size_t byte) const override {
    return byte != last_end_ && byte >= range_.end();
  }
};

class XmlTagAcrossBuffers : public Xml {
  std::size_t NextAfter(std::size_t end) const override {
    constexpr std::size_t kBuffer = 4096;
    const std::size_t start = Xml::NextAfter(end);
    const bool torn =
        start != kNowhere && range_.start > 0 && (start - range_.start) % kBuffer + 4 > kBuffer;
    return torn ? Xml::NextAfter(EndOf(start)) : start;
  }
};

class XmlLongRowCutShort : public Xml {
  void Emit(std::string_view record) override {
    const std::size_t start = record.data() - file_.data();
    Xml::Emit(record.substr(0, range_.end() + 100'000 - start));
  }
};

}  // namespace

ReaderTable XmlReaders() {
  return {{"right-xml", kNoFault, "XML; a row goes with its first byte", Of("xml", Xml())},
          {"right-xml-middle", kNoFault, "XML; a row goes with its middle byte",
           Of("xml", Xml(Owner::kMiddleByte))},
          {"right-xml-last-byte", kNoFault, "XML; a row goes with its last byte",
           Of("xml", Xml(Owner::kLastByte))},
          {"xml-longer-name", 39, "starts a split at a child whose name begins with the row's",
           Of("xml", XmlNamePrefix())},
          {"xml-cut-tag-lost", 19, "a start tag across a cut goes to nobody",
           Of("xml", XmlTagMustFit())},
          {"xml-cut-tag-twice", 19, "a start tag across a cut goes to both splits",
           Of("xml", XmlStepsBackOverTag())},
          {"xml-touching-rows", 25, "tests for the split's end only between rows that do not touch",
           Of("xml", XmlTouchingRows())},
          {"xml-tag-across-4096", 4107, "a later split misses a start tag across two buffers",
           Of("xml", XmlTagAcrossBuffers())},
          {"xml-long-row-100000", 100'015, "reads at most 100,000 bytes past the split's end",
           Of("xml", XmlLongRowCutShort())},
          {"right-xml-nested", kNoFault, "XML; each split parses from the file's start",
           Of("xml-nested", XmlFromTheStart())},
          {"xml-tag-inside-row", 30, "starts a split at a row tag that starts no record",
           Of("xml-nested", Xml())}};
}

}  // namespace splitcheck::mutants::grammars
