#include "splitcheck/properties/covered.h"

#include <algorithm>
#include <bit>

namespace splitcheck {

void CoveredFailures::Add(Finding finding, const std::string& by) {
  constexpr std::size_t kMostKept = 1024;
  constexpr std::size_t kMostBytesKept = 1 << 20;
  const std::string key = by + ' ' + Symptom(finding.failure);
  const std::uint64_t sighting = ++sightings_[key];
  if (std::has_single_bit(sighting) && std::countr_zero(sighting) % 2 == 0) {
    samples_.insert_or_assign(key, finding);
  }
  if (latest_.empty()) latest_bytes_ = 0;
  if (latest_.size() < kMostKept && latest_bytes_ < kMostBytesKept) {
    latest_bytes_ += finding.failure.failing.content.size();
    latest_.push_back(std::move(finding));
  }
}

std::optional<Finding> CoveredFailures::TakeSample() {
  if (samples_.empty()) return std::nullopt;
  const auto size = [](const auto& entry) { return entry.second.failure.failing.content.size(); };
  return std::move(samples_.extract(std::ranges::min_element(samples_, {}, size)).mapped());
}

}  // namespace splitcheck
