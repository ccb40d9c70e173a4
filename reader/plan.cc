#include "splitcheck/reader/plan.h"

#include <fmt/core.h>

#include "reader/errors.h"
#include "splitcheck/reader/record_reader.h"

namespace splitcheck {
namespace {

using internal::kNowhere;

// Hadoop compares in doubles, which differs from exact arithmetic for sizes of 10^15 and more.
bool HasRoomForAnother(std::uint64_t remaining, std::uint64_t split_size) {
  return static_cast<double>(remaining) / static_cast<double>(split_size) > 1.1;
}

tl::unexpected<Error> TooManySplits() {
  return Fail(ErrorCause::kOverLimit, 0,
              fmt::format("the plan would have more than {} splits; make them larger", kMaxSplits));
}

// Damage is for the split that owns it to report, so only a failed read stops the planner.
Result<void> ReadFailureOf(const RecordReader& reader) {
  if (reader.error() && IsReadFailure(*reader.error())) return tl::unexpected(*reader.error());
  return {};
}

// Each group's range starts at its first line's anchor. As in Hadoop, the file's last byte, which
// is no record's anchor, is in no range.
Result<std::vector<Split>> PlanLineGroups(const ByteSource& source, const ReadOptions& options) {
  std::vector<Split> splits;
  const std::uint64_t size = source.size();
  if (size == 0) return splits;
  const std::uint64_t end = std::max<std::uint64_t>(size - 1, 1);
  splits.push_back({{0, end}, std::nullopt});

  RecordReader reader(source, Range{0, size}, options);
  while (reader.Skip(options.lines_per_split) == options.lines_per_split) {
    const Cursor next = *reader.Checkpoint().from;
    if (next.anchor == kNowhere || next.offset == size) break;
    // A first line of one byte shares byte 0 with the second, so no cut can part them.
    if (next.anchor == 0) continue;
    if (splits.size() == kMaxSplits) return TooManySplits();
    splits.back().range.length = next.anchor - splits.back().range.start;
    splits.push_back({{next.anchor, end - next.anchor}, next});
  }
  SPLITCHECK_TRY(ReadFailureOf(reader));
  return splits;
}

bool NeedsEarlierBytes(const ReadOptions& options) {
  internal::Framing framing;
  framing.Configure(options);
  return framing.looks_back() || options.quote || options.skip_header != 0;
}

// Finds each split's first record from the one before, so that no byte is passed more than twice.
Result<void> FindFirstRecords(const ByteSource& source, const ReadOptions& options,
                              std::span<Split> splits) {
  std::optional<Cursor> known;
  for (Split& split : splits.subspan(1)) {
    if (!known || known->anchor < split.range.start) {
      const RecordReader reader(source, Split{{split.range.start, kNowhere}, known}, options);
      if (reader.error()) return ReadFailureOf(reader);
      known = reader.Checkpoint().from;
    }
    split.from = known;
  }
  return {};
}

}  // namespace

Result<std::vector<Range>> PlanRanges(std::uint64_t file_size, std::uint64_t split_size) {
  if (split_size == 0) return BadArgument("the split size must be at least 1");
  if (file_size / split_size > kMaxSplits) return TooManySplits();
  std::vector<Range> ranges;
  ranges.reserve(file_size / split_size + 1);
  std::uint64_t start = 0;
  for (; HasRoomForAnother(file_size - start, split_size); start += split_size) {
    ranges.push_back({start, split_size});
  }
  ranges.push_back({start, file_size - start});
  return ranges;
}

Result<std::vector<Split>> PlanSplits(const ByteSource& source, const ReadOptions& options,
                                      std::uint64_t split_size) {
  SPLITCHECK_TRY(Validate(options));
  if (!IsSplittable(options)) return std::vector<Split>{{{0, source.size()}, std::nullopt}};
  if (options.lines_per_split != 0) return PlanLineGroups(source, options);

  auto ranges = PlanRanges(source.size(), split_size);
  if (!ranges) return Forward(ranges);
  std::vector<Split> splits;
  splits.reserve(ranges->size());
  for (const Range range : *ranges) splits.push_back({range, std::nullopt});
  if (NeedsEarlierBytes(options)) SPLITCHECK_TRY(FindFirstRecords(source, options, splits));
  return splits;
}

}  // namespace splitcheck
