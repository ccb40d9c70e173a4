// Faults in CR, LF and CRLF.
#include <stdexcept>

#include "text_reader.h"

namespace splitcheck::mutants {
namespace {

struct CrAware : TextReader {
  bool FollowsCrlf(std::size_t position) const {
    return position >= 2 && file.substr(position - 2, 2) == "\r\n";
  }
  bool FollowsLoneCr(std::size_t position) const {
    return position >= 1 && file[position - 1] == '\r' && UnitAt(position) != '\n';
  }
};

struct CutInsideCrlf : CrAware {
  bool Owns(std::size_t record_start) override {
    return record_start - (FollowsCrlf(record_start) ? 1 : 0) <= end;
  }
};

struct OffsetDriftsAtRefill : CrAware {
  bool Owns(std::size_t record_start) override {
    const bool lf_pending = FollowsCrlf(record_start) && IsBufferEdge(record_start - 1);
    return record_start - (lf_pending ? 1 : 0) < end;
  }
};

struct ForgetsCrAtRefill : TextReader {
  std::size_t TerminatorAt(std::size_t position) override {
    if (file[position] == '\r' && IsBufferEdge(position + 1)) return 1;
    return TextReader::TerminatorAt(position);
  }
};

struct SwallowsLfAtRefill : TextReader {
  void Emit(const Line& line) override {
    TextReader::Emit(line);
    for (std::size_t at = line.end; at-- > line.start + 1;) {
      if (file.substr(at - 1, 2) != "\r\n" || !IsBufferEdge(at)) continue;
      records.back().erase(at - (line.start == 0 ? BomLength() : line.start), 1);
    }
  }
};

struct CountsPeekedByte : CrAware {
  bool Owns(std::size_t record_start) override {
    return record_start + (FollowsLoneCr(record_start) ? 1 : 0) <= end;
  }
};

struct OwesRecordAfterCr : CrAware {
  bool Owns(std::size_t record_start) override {
    owed |= !paid && FollowsLoneCr(record_start) && IsBufferEdge(record_start);
    if (record_start <= end) return true;
    paid = true;
    return std::exchange(owed, false);
  }

  bool owed = false;
  bool paid = false;
};

struct NoPositionAfterCr : CrAware {
  bool Owns(std::size_t record_start) override {
    if (end < file.size() && FollowsLoneCr(record_start)) {
      throw std::logic_error("the position is unknown while a byte is pushed back");
    }
    return TextReader::Owns(record_start);
  }
};

// Both ends of the split move to just after a line end, and the slice between is parsed.
template <bool kCrEndsALine>
struct AlignsOnItsOwn : TextReader {
  std::size_t After(std::size_t cut) const {
    if (cut == 0) return 0;
    const std::size_t found = file.find_first_of(kCrEndsALine ? "\r\n" : "\n", cut - 1);
    if (found == std::string_view::npos) return file.size();
    return found + (file.substr(found, 2) == "\r\n" ? 2 : 1);
  }

  void Run() override {
    const std::size_t first = After(start);
    file = file.substr(0, end = After(end));
    ReadLines(first);
  }
};

}  // namespace

ReaderTable LineEndFaults() {
  const Capabilities buffered = {.options = {Option::kBufferSize}};
  const Intent later_buffered = {.owner = Owner::kLater, .can = buffered};
  return {
      {"cut-inside-crlf", 5, "Takes the CR before a cut for a whole line end",
       Text<CutInsideCrlf>()},
      {"crlf-offset-drift", 5, "Loses count of an LF that starts a buffer",
       Text<OffsetDriftsAtRefill>(later_buffered)},
      {"crlf-offset-drift-4k", 4098, "The same, with a hidden 4 KiB",
       Text<WithFixedBuffer<OffsetDriftsAtRefill, 4096>>({.owner = Owner::kLater})},
      {"cr-forgotten", 5, "Forgets a CR that ends a buffer",
       Text<ForgetsCrAtRefill>({.can = buffered})},
      {"cr-forgotten-64k", 65537, "The same, with a hidden 64 KiB",
       Text<WithFixedBuffer<ForgetsCrAtRefill, 65536>>()},
      {"cr-forgotten-10000", 10'001, "The same, with a hidden 10,000 bytes",
       Text<WithFixedBuffer<ForgetsCrAtRefill, 10'000>>()},
      {"quoted-lf-swallowed", 7, "Drops an LF that starts a buffer, even inside quotes",
       Text<SwallowsLfAtRefill>({.can = {.options = {Option::kQuote, Option::kBufferSize}}})},
      {"cr-peek-counted", 4, "Counts the byte that it peeked at after a CR",
       Text<CountsPeekedByte>()},
      {"cr-extra-record", 6, "Reads one more record after a CR at a refill",
       Text<OwesRecordAfterCr>({.can = buffered})},
      {"cr-no-position", 4, "Cannot tell its position after a lone CR", Text<NoPositionAfterCr>()},
      {"aligner-ignores-delimiter", 6, "Aligns on LF, whatever the delimiter",
       Text<AlignsOnItsOwn<false>>({.can = {.options = {Option::kDelimiter}}})},
      {"aligner-takes-cr", 3, "Aligns on a lone CR, which its parser takes for data",
       Text<AlignsOnItsOwn<true>>({.dialect = {.line_ends = {.cr = false}}})}};
}

}  // namespace splitcheck::mutants
