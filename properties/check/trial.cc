#include "properties/check/trial.h"

#include <algorithm>

#include "properties/check/splitting.h"

namespace splitcheck {
namespace {

void AppendRanges(std::uint64_t start, std::span<const std::uint64_t> cuts, std::uint64_t end,
                  std::vector<Range>& ranges) {
  for (const std::uint64_t cut : cuts) {
    ranges.push_back({start, cut - start});
    start = cut;
  }
  ranges.push_back({start, end - start});
}

}  // namespace

bool Trial::Prepare(const Case& value, const Capabilities& capabilities, const Dialect& dialect) {
  if (!RunModel(value.content, value.options, dialect, 0, model_)) return false;
  value_ = &value;
  file_.emplace(value);
  answered_ = 0;
  overlapping_ = false;

  const Request plain{.file = &*file_, .options = &value.options, .columns = model_.columns};
  requests_.assign(1, plain);
  if (capabilities.drive == Drive::kRanges) {
    if (!PlanRanges(capabilities.past_end)) return false;
    requests_[0].ranges = baseline_ranges_;
    if (value.hole) requests_[0].file = &*file_without_hole_;
    if (ranges_ != baseline_ranges_ || value.handoff) {
      requests_.push_back(plain);
      requests_.back().ranges = ranges_;
    }
  } else {
    for (const std::uint64_t amount :
         AmountsOf(value.splitting, stored_size(), capabilities.drive)) {
      requests_.push_back(plain);
      requests_.back().amount = amount;
    }
  }
  for (std::size_t i = 1; i < requests_.size(); ++i) requests_[i].handoff = value.handoff;
  if (replies_.size() < requests_.size()) replies_.resize(requests_.size());
  return true;
}

bool Trial::PlanRanges(bool past_end) {
  const Splitting& splitting = value_->splitting;
  const std::uint64_t size = stored_size();
  baseline_ranges_.assign(1, {0, size});
  ranges_.clear();
  if (value_->hole) return !IsEvery(splitting) && PlanAroundHole(CutsOf(splitting, size));

  if (IsEvery(splitting) && size > 0) {
    const bool every_range = std::holds_alternative<EverySplit>(splitting);
    for (std::uint64_t end = 1; end <= size; ++end) ranges_.push_back({0, end});
    for (std::uint64_t start = 1; start < size; ++start) {
      for (std::uint64_t end = every_range ? start + 1 : size; end <= size; ++end) {
        ranges_.push_back({start, end - start});
      }
    }
    overlapping_ = true;
    return true;
  }
  AppendRanges(0, CutsOf(splitting, size), size, ranges_);
  if (past_end) ranges_.back().length += value_->overshoot;
  return true;
}

bool Trial::PlanAroundHole(const std::vector<std::uint64_t>& cuts) {
  // A reader may look back from a cut to the line end before it, and must not meet the hole.
  const std::size_t line_end = value_->content.find('\n', value_->hole->at);
  if (line_end == std::string::npos) return false;
  const auto first = std::ranges::upper_bound(cuts, line_end + 1);
  if (first == cuts.end()) return false;

  baseline_ranges_.clear();
  AppendRanges(*first, {first + 1, cuts.end()}, stored_size(), baseline_ranges_);
  for (const Range range : baseline_ranges_) {
    ranges_.push_back({range.start + value_->hole->length, range.length});
  }
  without_hole_ = *value_;
  without_hole_->hole.reset();
  file_without_hole_.emplace(*without_hole_);
  return true;
}

void Trial::AskForPartitions() {
  const std::uint64_t size = stored_size();
  std::vector<std::size_t> ends;
  ranges_.clear();
  const auto add = [&](std::span<const std::uint64_t> cuts) {
    AppendRanges(0, cuts, size, ranges_);
    ends.push_back(ranges_.size());
    return false;
  };
  AnyCuts(value_->splitting, size, add);

  Request request = requests_[1];
  requests_.resize(1);
  std::size_t first = 0;
  for (const std::size_t end : ends) {
    request.ranges = std::span(ranges_).subspan(first, end - first);
    requests_.push_back(request);
    first = end;
  }
  if (replies_.size() < requests_.size()) replies_.resize(requests_.size());
  answered_ = 1;
  overlapping_ = false;
}

void Trial::Finish() {
  file_.reset();
  file_without_hole_.reset();
}

const Reply& Trial::ReplyTo(std::size_t index, Subject& subject) {
  if (index >= answered_) {
    replies_[index].Clear();
    subject.Read(requests_[index], replies_[index]);
    answered_ = index + 1;
  }
  return replies_[index];
}

void Trial::Deliver(std::span<Reply> replies) {
  std::ranges::move(replies, replies_.begin());
  answered_ = replies.size();
}

std::size_t Trial::IndexOfRange(std::uint64_t start, std::uint64_t end) const {
  const std::uint64_t size = stored_size();
  if (start == 0) return end - 1;
  if (std::holds_alternative<EveryCut>(value_->splitting)) return size + start - 1;
  return start * size - start * (start - 1) / 2 + (end - start - 1);
}

}  // namespace splitcheck
