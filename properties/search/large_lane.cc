#include "properties/search/large_lane.h"

#include <algorithm>

namespace splitcheck {
namespace {

// Well under the time that makes a hang.
constexpr double kDearestCase = 3.0;
// Up to here a case is new, for variety. Past it, an option or a token on the subject's slow path
// could cost minutes, so a case is the very one that was timed, made larger.
constexpr std::uint64_t kLargestUntimed = std::uint64_t{1} << 16;
constexpr std::size_t kMostReady = 64;

}  // namespace

LargeLane::LargeLane(const SearchSpace& space, Shape shape, std::uint64_t scale, Random& random,
                     LargeLane* smaller)
    : space_(space), shape_(shape), scale_(scale), random_(random), is_free_(smaller == nullptr) {
  if (smaller != nullptr) smaller->larger_ = this;
}

bool LargeLane::Next(Case& value) {
  if (is_free_ && ready_.empty()) ready_.emplace_back();
  if (ready_.empty()) return false;
  Recipe& recipe = running_.emplace_back(ready_.front());
  ready_.pop_front();
  if (scale_ <= kLargestUntimed) {
    recipe = {ordinal_++, random_.Below(-1)};
    is_free_ = true;
    ready_.clear();
  }
  Random random(recipe.seed);
  value = LargeCase(space_, shape_, scale_, recipe.ordinal, random);
  return true;
}

std::optional<double> LargeLane::Estimate(double seconds_left) {
  if (is_free_) return 0;
  const double most = std::min(kDearestCase, seconds_left);
  while (!ready_.empty() && ready_.front().estimate > most) ready_.pop_front();
  return ready_.empty() ? std::nullopt : std::optional(ready_.front().estimate);
}

void LargeLane::Measured(double seconds) {
  constexpr double kNoise = 0.01;
  for (Recipe recipe : std::exchange(running_, {})) {
    if (larger_ == nullptr || larger_->is_free_ || larger_->ready_.size() >= kMostReady) break;
    // What has been worse than linear is expected to stay so.
    const double growth = static_cast<double>(larger_->scale_) / static_cast<double>(scale_);
    const double excess =
        scale_ > kLargestUntimed ? seconds / (recipe.linear_estimate + kNoise) : 1;
    recipe.linear_estimate = seconds * growth;
    recipe.estimate = recipe.linear_estimate * std::clamp(excess, 1.0, growth);
    larger_->ready_.push_back(recipe);
  }
}

}  // namespace splitcheck
