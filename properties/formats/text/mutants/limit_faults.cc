// Faults at a size or a count that no option shows, in readers and in their planners.
#include <algorithm>

#include "text_reader.h"

namespace splitcheck::mutants {
namespace {

struct StopsAfterOneBatch : TextReader {
  void Run() override { ReadLines(Align(), /*most=*/4096); }
};

struct ForgetsFullLastBatch : TextReader {
  void Run() override {
    constexpr std::size_t kBatch = 1000;
    TextReader::Run();
    if (!records.empty() && records.size() % kBatch == 0) records.resize(records.size() - kBatch);
  }
};

struct HoldsLengthIn16Bits : TextReader {
  void Emit(const Line& line) override {
    TextReader::Emit({line.start, line.start + (line.end - line.start) % 65536, line.next});
  }
};

struct FastPathMasksHighBit : TextReader {
  std::size_t TerminatorAt(std::size_t position) override {
    const bool fast = file.size() >= 16384;
    return fast && file[position] == '\x8A' ? 1 : TextReader::TerminatorAt(position);
  }
};

struct BufferIsACString : TextReader {
  void Load() override {
    TextReader::Load();
    for (std::size_t edge = BufferSize(); edge < file.size(); edge += BufferSize()) {
      if (file[edge] == '\0') file = file.substr(0, edge);
    }
  }
};

// It looks for its first line end a buffer at a time, and notices the split's end only in a part
// one.
struct MissesEndAfterFullBuffer : TextReader {
  std::size_t Align() override {
    const std::size_t first = TextReader::Align();
    return start != 0 && first > end + 1 && (end - start) % 2000 == 0 ? end : first;
  }
};

struct CountsEscapesInAWindow : TextReader {
  std::size_t Align() override {
    constexpr std::size_t kWindow = 16;
    if (!options.escape || start <= kWindow) return TextReader::Align();
    std::size_t position = start - kWindow;
    const std::size_t run_end = file.find_first_not_of(*options.escape, position);
    if (run_end < start) return TextReader::Align();
    while (position <= start) position = Scan(position).next;
    return position;
  }
};

struct DropsRemainder : TextReader {
  std::vector<Range> Plan(const Request& asked, Drive drive) const override {
    const std::uint64_t length = asked.file->size() / asked.amount.value_or(1);
    if (length == 0) return TextReader::Plan(asked, drive);
    std::vector<Range> ranges;
    while (ranges.size() < asked.amount.value_or(1))
      ranges.push_back({ranges.size() * length, length});
    return ranges;
  }
};

struct PlansInFloatingPoint : TextReader {
  std::vector<Range> Plan(const Request& asked, Drive) const override {
    const auto count = static_cast<double>(asked.amount.value_or(1));
    const double length = static_cast<double>(asked.file->size()) / count;
    std::vector<Range> ranges;
    for (std::uint64_t i = 1, from = 0; i <= asked.amount.value_or(1); ++i) {
      const auto to = static_cast<std::uint64_t>(static_cast<double>(i) * length);
      if (to > from) ranges.push_back({from, to - from});
      from = to;
    }
    return ranges;
  }
};

struct SortsPartsAsText : TextReader {
  std::vector<Range> Plan(const Request& asked, Drive drive) const override {
    std::vector<Range> ranges = TextReader::Plan(asked, drive);
    std::ranges::sort(ranges, {}, [&](Range range) {
      return std::to_string(range.start / asked.amount.value_or(1));
    });
    return ranges;
  }
};

}  // namespace

ReaderTable LimitFaults() {
  const Intent by_count = {.owner = Owner::kLater, .can = {.drive = Drive::kCount}};
  const Intent by_size = {.owner = Owner::kLater, .can = {.drive = Drive::kSize}};
  return {
      {"one-batch-only", 4097, "Reads 4,096 records of a split at most",
       Text<StopsAfterOneBatch>()},
      {"full-batch-forgotten", 1000, "Loses a last batch of exactly 1,000 records",
       Text<ForgetsFullLastBatch>()},
      {"narrow-length", 65536, "Holds a record's length in 16 bits", Text<HoldsLengthIn16Bits>()},
      {"fast-path-high-bit", 16384, "Takes 0x8A for LF, only in files of 16 KiB or more",
       Text<FastPathMasksHighBit>()},
      {"nul-at-refill", 4097, "Takes a buffer that starts with NUL for empty",
       Text<BufferIsACString>()},
      {"round-split-in-record", 2003,
       "Starts a record after a split of whole buffers with no line end",
       Text<MissesEndAfterFullBuffer>()},
      {"escape-window", 20, "Looks back over 16 escapes at most",
       Text<CountsEscapesInAWindow>({.can = {.options = {Option::kEscape}}})},
      {"remainder-dropped", 3, "Plans equal splits, and leaves out the rest",
       Text<DropsRemainder>(by_count)},
      {"rounded-plan", 15, "Plans in floating point, and may stop a byte short",
       Text<PlansInFloatingPoint>(by_count)},
      {"parts-sorted-as-text", 11, "Puts split 10 before split 2",
       Text<SortsPartsAsText>(by_size)}};
}

}  // namespace splitcheck::mutants
