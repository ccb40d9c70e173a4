// Cuts a file into splits as Hadoop's FileInputFormat and NLineInputFormat do.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "splitcheck/reader/error.h"
#include "splitcheck/reader/options.h"
#include "splitcheck/reader/range.h"
#include "splitcheck/reader/source.h"
#include "splitcheck/reader/split.h"

namespace splitcheck {

inline constexpr std::uint64_t kDefaultSplitSize = std::uint64_t{128} << 20;

// A plan of more splits is refused.
inline constexpr std::uint64_t kMaxSplits = 20'000'000;

// Hadoop's three settings.
struct SplitSizes {
  std::uint64_t min_size = 1;
  std::uint64_t max_size = std::numeric_limits<std::int64_t>::max();
  std::uint64_t block_size = kDefaultSplitSize;

  // The minimum wins a conflict.
  constexpr std::uint64_t split_size() const {
    return std::max({std::uint64_t{1}, min_size, std::min(max_size, block_size)});
  }
};

// Ranges of `split_size` bytes that tile the file. The last may be up to 10% longer, and an empty
// file has one empty range.
Result<std::vector<Range>> PlanRanges(std::uint64_t file_size, std::uint64_t split_size);

// The splits of a file, in order: one if it is not IsSplittable(); groups of lines if
// `lines_per_split` is set (none for an empty file, and header lines are not counted); else
// PlanRanges().
//
// It reads the file only for line groups, quotes, escapes, a header or a delimiter that can overlap
// itself. It then sets Split::from, which keeps the whole job linear; each bare range still gives
// the same records. Damage is left for the readers to report, but a failed read is an error here.
Result<std::vector<Split>> PlanSplits(const ByteSource& source, const ReadOptions& options,
                                      std::uint64_t split_size = kDefaultSplitSize);

}  // namespace splitcheck
