// Faults in headers, byte order marks and encodings.
#include <algorithm>
#include <array>

#include "text_reader.h"

namespace splitcheck::mutants {
namespace {

struct SkipsInEverySplit : TextReader {
  void Run() override {
    ReadLines(Align());
    const auto skipped = std::min<std::uint64_t>(options.skip_header, records.size());
    records.erase(records.begin(), records.begin() + static_cast<std::ptrdiff_t>(skipped));
  }
};

struct DropsTailOfEverySplit : TextReader {
  void Run() override {
    TextReader::Run();
    if (end >= file.size()) return;
    records.resize(records.size() - std::min<std::uint64_t>(options.skip_header, records.size()));
  }
};

struct OnlyFirstSplitSkips : TextReader {
  std::size_t HeaderEnd() override { return start == 0 ? TextReader::HeaderEnd() : 0; }
};

struct KeepsBom : TextReader {
  std::size_t BomLength() override { return 0; }
};

struct StripsBomAfterFraming : TextReader {
  bool OpensQuote(std::size_t position, std::size_t line_start) override {
    return position == line_start || file[position - 1] == ',' ||
           file[position - 1] == options.quote;
  }
};

struct OnlyFirstSplitKnowsByteOrder : TextReader {
  void Load() override {
    TextReader::Load();
    if (start != 0 && unit() == 2) options.encoding = Encoding::kUtf16Le;
  }
};

struct BomNeedsOneRead : TextReader {
  std::size_t BomLength() override {
    std::array<char, 3> head = {};
    return request->file->NewSource().ReadAt(0, head).value() < 3 ? 0 : TextReader::BomLength();
  }
};

struct CutsUtf16OnAByte : TextReader {
  std::size_t TerminatorAt(std::size_t position) override {
    const std::size_t length = TextReader::TerminatorAt(position);
    return options.encoding == Encoding::kUtf16Le && length != 0 ? length - 1 : length;
  }
};

struct MatchesAtOddOffsets : TextReader {
  Line Scan(std::size_t from) override {
    for (std::size_t at = from; at < file.size(); ++at) {
      if (const std::size_t length = TerminatorAt(at); length != 0) return {from, at, at + length};
    }
    return {from, file.size(), file.size()};
  }
};

struct StepsFromOddStart : TextReader {
  std::size_t Align() override { return start == 0 ? 0 : Scan(start).next; }
};

struct DecodesEachBuffer : TextReader {
  void Emit(const Line& line) override {
    TextReader::Emit(line);
    for (std::size_t at = line.end; at-- > line.start + (line.start == 0 ? BomLength() : 0);) {
      if ((file[at] & 0xC0) != 0x80 || !IsBufferEdge(at)) continue;
      records.back().replace(records.back().size() - (line.end - at), 1, "\uFFFD");
      return;
    }
  }
};

struct SeparatesAtLastSeparator : TextReader {
  bool Keeps(const Line&, std::string& record) override {
    if (!options.separator) return true;
    const std::string_view text = record;
    const std::size_t at = std::min(text.rfind(*options.separator), text.size());
    record = FormatRow(
        std::array<Field, 2>{text.substr(0, at), text.substr(std::min(at + 1, text.size()))});
    return true;
  }
};

}  // namespace

ReaderTable HeaderFaults() {
  const Intent header = {.can = {.options = {Option::kSkipHeader}}};
  const Intent utf16 = {.can = {.options = {Option::kEncoding}}};
  return {{"header-in-every-split", 6, "Skips the header's count in every split",
           Text<SkipsInEverySplit>(header)},
          {"footer-in-every-split", 6, "Drops that many records from the end of a split",
           Text<DropsTailOfEverySplit>(header)},
          {"header-outruns-split", 6, "Skips only the header lines that the first split owns",
           Text<OnlyFirstSplitSkips>(header)},
          {"bom-kept", 3, "Never strips a byte order mark", Text<KeepsBom>()},
          {"bom-hides-quote", 6, "Misses a quote that follows a byte order mark",
           Text<StripsBomAfterFraming>({.can = {.options = {Option::kQuote}}})},
          {"byte-order-unknown", 6, "Only the first split knows the byte order",
           Text<OnlyFirstSplitKnowsByteOrder>(utf16)},
          {"bom-in-short-read", 3, "Misses a byte order mark that takes two reads",
           Text<BomNeedsOneRead>({.can = {.short_reads = true}})},
          {"utf16-cut-on-byte", 4, "Leaves half of a line end in the next record",
           Text<CutsUtf16OnAByte>(utf16)},
          {"utf16-odd-match", 4, "Finds a line end astride two code units",
           Text<MatchesAtOddOffsets>(utf16)},
          {"utf16-odd-start", 6, "Steps by code units from an odd offset",
           Text<StepsFromOddStart>(utf16)},
          {"decode-per-buffer", 3, "Breaks a character that two buffers share",
           Text<DecodesEachBuffer>(
               {.dialect = {.bytes = Bytes::kUtf8}, .can = {.options = {Option::kBufferSize}}})},
          {"decode-per-buffer-8k", 8194, "The same, with a hidden 8 KiB",
           Text<WithFixedBuffer<DecodesEachBuffer, 8192>>({.dialect = {.bytes = Bytes::kUtf8}})},
          {"last-separator", 2, "Cuts key from value at the last separator",
           Text<SeparatesAtLastSeparator>({.can = {.options = {Option::kSeparator}}})}};
}

}  // namespace splitcheck::mutants
