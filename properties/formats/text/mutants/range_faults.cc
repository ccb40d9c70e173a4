// Faults in who owns a record, in the arithmetic of ranges, and at the file's end.
#include <algorithm>
#include <stdexcept>

#include "text_reader.h"

namespace splitcheck::mutants {
namespace {

struct StopsEarly : TextReader {
  bool Owns(std::size_t record_start) override { return record_start < end; }
};

struct StopsLate : TextReader {
  bool Owns(std::size_t record_start) override { return record_start <= end; }
};

struct NeverStops : TextReader {
  bool Owns(std::size_t) override { return true; }
};

struct IgnoresRange : NeverStops {
  std::size_t Align() override { return 0; }
};

struct NeverDiscards : TextReader {
  std::size_t Align() override { return start; }
};

struct DiscardGivesUp : TextReader {
  std::size_t Align() override { return std::min<std::size_t>(TextReader::Align(), end); }
};

struct BoundedOverread : TextReader {
  void Load() override { file = request->file->bytes().substr(0, end + BufferSize()); }
};

struct DropsLongLastRecord : TextReader {
  void Emit(const Line& line) override {
    if (line.next < file.size() || line.end - line.start <= BufferSize()) TextReader::Emit(line);
  }
};

struct FailsOnThreeBuffers : TextReader {
  void Emit(const Line& line) override {
    if ((line.next - 1 - origin) / BufferSize() >= (line.start - origin) / BufferSize() + 2) {
      throw std::runtime_error("a record straddles two buffer edges");
    }
    TextReader::Emit(line);
  }
};

struct NegativeSlice : TextReader {
  void Run() override {
    const Line cut = Scan(start - std::min<std::size_t>(start, 1));
    const std::size_t first = start == 0 ? 0 : cut.next + (cut.next == cut.end ? 1 : 0);
    const std::size_t last = AlignNear(end, 1);
    if (first == last) return;
    if (first > last) throw std::length_error("cannot read a negative number of bytes");
    ReadLines(first);
  }
};

struct FailsOnNothing : TextReader {
  void Run() override {
    if (start >= file.size()) throw std::runtime_error("unexpected end of file");
    TextReader::Run();
  }
};

struct WaitsForBytes : TextReader {
  void Run() override {
    // Volatile, since a compiler may drop an endless loop that does nothing.
    for (volatile std::size_t filled = 0; filled == 0;) filled = file.size() - start;
    TextReader::Run();
  }
};

struct LineGroupPlanner : TextReader {
  std::vector<Range> Plan(const Request& asked, Drive drive) const override {
    const std::string_view bytes = asked.file->bytes();
    const std::uint64_t group = ToReadOptions(*asked.options).lines_per_split;
    if (group == 0 || !asked.amount) return TextReader::Plan(asked, drive);
    std::vector<Range> ranges;
    std::uint64_t begin = 0;
    std::uint64_t lines = 0;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      if (bytes[at] != '\n' || ++lines % group != 0 || at == 0) continue;
      const std::uint64_t from = begin == 0 ? 0 : begin - 1;
      ranges.push_back({from, at - from});
      begin = at + 1;
    }
    if (begin < bytes.size()) ranges.push_back({begin, bytes.size() - begin});
    return ranges;
  }
};

struct SeeksPastSniffedBytes : TextReader {
  std::size_t Align() override { return start == 0 ? 0 : AlignNear(start + 1 + 2, 1); }
};

struct NarrowReadSize : TextReader {
  bool Owns(std::size_t record_start) override {
    if (static_cast<std::int32_t>(end - record_start) < 0 && record_start <= end) {
      throw std::length_error("negative read size");
    }
    return TextReader::Owns(record_start);
  }
};

// It holds only the bytes near its range, so it can read a sparse file.
template <typename Offset>
struct Seeking : TextReader {
  void Load() override {
    const ByteSource& source = request->file->NewSource();
    if (source.View()) return TextReader::Load();
    const Offset seek = static_cast<Offset>(start - 1);
    held.resize(end - start + BufferSize() * 16);
    held.resize(source.ReadAt(seek, held).value());
    file = held;
    end -= start - 1;
    start = 1;
  }
};

struct DropsUnterminated : TextReader {
  void Emit(const Line& line) override {
    if (line.next > line.end) TextReader::Emit(line);
  }
};

struct DropsUnterminatedAfterLongDelimiter : TextReader {
  void Emit(const Line& line) override {
    if (line.next > line.end || options.delimiter.size() < 2) TextReader::Emit(line);
  }
};

struct DropsLastWhenRangeOvershoots : TextReader {
  void Emit(const Line& line) override {
    if (line.next < file.size() || end <= file.size()) TextReader::Emit(line);
  }
};

struct AddsEmptyLastRecord : TextReader {
  void Emit(const Line& line) override {
    TextReader::Emit(line);
    if (line.next == file.size() && line.next > line.end) records.emplace_back();
  }
};

struct ShortReadIsEnd : TextReader {
  void Load() override {
    held.resize(request->file->size());
    held.resize(request->file->NewSource().ReadAt(0, held).value());
    file = held;
  }
};

struct FixedLengthRoundsDown : TextReader {
  void Run() override {
    const std::size_t length = options.record_length;
    if (length == 0) return TextReader::Run();
    for (std::size_t at = start / length * length; at < end; at += length) {
      records.emplace_back(file.substr(at, length));
    }
  }
};

struct LongLineSkipGivesUp : TextReader {
  std::size_t Align() override {
    const std::size_t aligned = TextReader::Align();
    const std::uint64_t limit = options.max_line_length;
    return limit == 0 ? aligned : std::min<std::size_t>(aligned, std::max(start + limit, end));
  }
};

}  // namespace

ReaderTable RangeFaults() {
  const Intent later = {.owner = Owner::kLater};
  const Intent buffered = {.can = {.options = {Option::kBufferSize}}};
  const Intent overshot = {.can = {.past_end = true}};
  return {
      {"boundary-lost", 4, "Neither split takes a record that starts on a cut", Text<StopsEarly>()},
      {"boundary-twice", 4, "Both splits take a record that starts on a cut",
       Text<StopsLate>(later)},
      {"range-ignored", 2, "Every split reads the whole file", Text<IgnoresRange>()},
      {"end-ignored", 4, "Every split reads to the file's end", Text<NeverStops>()},
      {"no-discard", 3, "A split starts in the middle of a record", Text<NeverDiscards>()},
      {"discard-gives-up", 4, "The search for a first record stops at the split's end",
       Text<DiscardGivesUp>()},
      {"bounded-overread", 5, "Reads only one buffer past the split's end",
       Text<BoundedOverread>(buffered)},
      {"bounded-overread-8k", 8194, "The same, with a hidden 8 KiB",
       Text<WithFixedBuffer<BoundedOverread, 8192>>()},
      {"long-last-dropped", 3, "Drops a last record that outgrows the buffer",
       Text<DropsLongLastRecord>(buffered)},
      {"long-last-dropped-64k", 65537, "The same, with a hidden 64 KiB",
       Text<WithFixedBuffer<DropsLongLastRecord, 65536>>()},
      {"three-buffers", 3, "Fails on a record that touches three buffers",
       Text<FailsOnThreeBuffers>(buffered)},
      {"negative-slice", 2, "Fails on a split that lies inside the last record",
       Text<NegativeSlice>(later)},
      {"empty-file-error", 0, "Fails on an empty file", Text<FailsOnNothing>()},
      {"empty-file-hang", 0, "Waits for ever for a first byte",
       Text<WaitsForBytes>({.needs_process = true})},
      {"line-group-planner", 6, "Does not move the start of a last, partial group of lines",
       Text<LineGroupPlanner>(
           {.dialect = {.line_ends = {.crlf = false, .cr = false}},
            .can = {.drive = Drive::kSize, .options = {Option::kLinesPerSplit}}})},
      {"seek-after-sniff", 4, "Seeks as if it had not read the file's first bytes",
       Text<SeeksPastSniffedBytes>()},
      {"narrow-read-size", 1, "Holds the bytes left in its range in 32 bits",
       Text<NarrowReadSize>(overshot)},
      {"right-huge", kNoFault, "Reads sparse files past 4 GiB",
       Text<Seeking<std::uint64_t>>({.can = {.huge_files = true}})},
      {"narrow-offset", 6, "Holds its start in 32 bits",
       Text<Seeking<std::uint32_t>>({.can = {.huge_files = true}})},
      {"last-dropped", 3, "Drops a last record that has no terminator", Text<DropsUnterminated>()},
      {"last-dropped-delimiter", 3, "The same, only with a delimiter of several bytes",
       Text<DropsUnterminatedAfterLongDelimiter>({.can = {.options = {Option::kDelimiter}}})},
      {"last-dropped-overshoot", 1, "Drops the last record if the range runs past it",
       Text<DropsLastWhenRangeOvershoots>(overshot)},
      {"empty-last-added", 2, "Gives an empty record after a final terminator",
       Text<AddsEmptyLastRecord>()},
      {"short-read-is-end", 2, "Takes a short read for the file's end",
       Text<ShortReadIsEnd>({.can = {.short_reads = true}})},
      {"fixed-rounds-down", 2, "Rounds its start down to a fixed-length record",
       Text<FixedLengthRoundsDown>({.can = {.options = {Option::kRecordLength}}})},
      {"long-line-tail", 4, "Takes the tail of an over-long line for a record",
       Text<LongLineSkipGivesUp>({.can = {.options = {Option::kMaxLineLength}}})}};
}

}  // namespace splitcheck::mutants
