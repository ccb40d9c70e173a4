// Dynamic splitting: takes the unread rest of a split away from a reader that is at work on it.
//
//   RangeTracker tracker(split);
//   RecordReader reader(source, tracker, options);          // On the reading thread.
//   std::optional<Split> rest = tracker.TrySplit(offset);   // On any thread, at any time.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>

#include "splitcheck/reader/split.h"

namespace splitcheck {

// Thread-safe. It serves one reader, which takes its lock once for each record.
class RangeTracker {
 public:
  explicit RangeTracker(const Split& split) : split_(split) {}

  // Ends the reader's range at the stored offset `at`, and returns the split that owns the rest.
  // Refuses if `at` is not strictly inside the range, if the reader has begun a record anchored at
  // or after it, or if the reader has found the file unsplittable.
  std::optional<Split> TrySplit(std::uint64_t at);

  // What is still the reader's, including the records that it has read.
  Split split() const;

 private:
  friend class RecordReader;

  // Whether the record at `cursor` is still in range. If so, it can no longer be given away.
  bool Claim(const Cursor& cursor);
  void ForbidSplitting();

  mutable std::mutex mutex_;
  Split split_;
  std::optional<Cursor> claimed_;
  bool splittable_ = true;
};

}  // namespace splitcheck
