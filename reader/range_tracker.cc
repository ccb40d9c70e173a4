#include "splitcheck/reader/range_tracker.h"

namespace splitcheck {

std::optional<Split> RangeTracker::TrySplit(std::uint64_t at) {
  const std::lock_guard lock(mutex_);
  Range& range = split_.range;
  if (!splittable_ || at <= range.start || at >= range.end()) return std::nullopt;
  if (claimed_ && at <= claimed_->anchor) return std::nullopt;
  const Split rest{{at, range.end() - at}, claimed_ ? claimed_ : split_.from};
  range.length = at - range.start;
  return rest;
}

Split RangeTracker::split() const {
  const std::lock_guard lock(mutex_);
  return split_;
}

bool RangeTracker::Claim(const Cursor& cursor) {
  const std::lock_guard lock(mutex_);
  if (cursor.anchor >= split_.range.end()) return false;
  claimed_ = cursor;
  return true;
}

void RangeTracker::ForbidSplitting() {
  const std::lock_guard lock(mutex_);
  splittable_ = false;
}

}  // namespace splitcheck
