#include "large_stream.h"

#include <algorithm>

namespace splitcheck {
namespace {

// Well under the time that makes a hang.
constexpr double kSlowestCase = 3.0;
// Up to here a case is new, for variety. Past it, an option or a token on the subject's slow path
// could cost minutes, so a case is the very one that was timed, made larger.
constexpr std::uint64_t kLargestUntimed = std::uint64_t{1} << 16;
constexpr std::size_t kMostReady = 64;

}  // namespace

LargeStream::LargeStream(LargeShape shape, std::uint64_t scale, Random& random,
                         LargeStream* smaller)
    : shape_(std::move(shape)),
      scale_(scale),
      random_(random),
      is_independent_(smaller == nullptr) {
  if (smaller != nullptr) smaller->larger_ = this;
}

bool LargeStream::Next(Case& test_case) {
  if (is_independent_ && ready_.empty()) ready_.emplace_back();
  if (ready_.empty()) return false;
  Draw& draw = running_.emplace_back(ready_.front());
  ready_.pop_front();
  if (scale_ <= kLargestUntimed) {
    draw = {ordinal_++, random_.Below(-1)};
    is_independent_ = true;
    ready_.clear();
  }
  Random random(draw.seed);
  std::optional<Case> made = shape_.make(scale_, draw.ordinal, random);
  misses_ = made ? 0 : misses_ + 1;
  if (!made) return running_.pop_back(), false;
  test_case = std::move(*made);
  return true;
}

std::optional<double> LargeStream::Estimate(double seconds_left) {
  // A format may be unable to make the shape, as when a writer refuses it.
  constexpr int kMostMissesInARow = 20;
  if (misses_ >= kMostMissesInARow) return std::nullopt;
  if (is_independent_) return 0;
  const double most = std::min(kSlowestCase, seconds_left);
  while (!ready_.empty() && ready_.front().estimate > most) ready_.pop_front();
  return ready_.empty() ? std::nullopt : std::optional(ready_.front().estimate);
}

void LargeStream::Measured(double seconds) {
  constexpr double kNoise = 0.01;
  for (Draw draw : std::exchange(running_, {})) {
    if (larger_ == nullptr || larger_->is_independent_ || larger_->ready_.size() >= kMostReady)
      break;
    // What has been worse than linear is expected to stay so.
    const double growth = static_cast<double>(larger_->scale_) / static_cast<double>(scale_);
    const double excess = scale_ > kLargestUntimed ? seconds / (draw.linear_estimate + kNoise) : 1;
    draw.linear_estimate = seconds * growth;
    draw.estimate = draw.linear_estimate * std::clamp(excess, 1.0, growth);
    larger_->ready_.push_back(draw);
  }
}

}  // namespace splitcheck
