// How long to wait for a subject, from how fast it has been.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <span>

#include "splitcheck/properties/subject.h"

namespace splitcheck {

class Pace {
 public:
  using Seconds = std::chrono::duration<double>;

  explicit Pace(Seconds timeout) : timeout_(timeout) {}

  // Splits times bytes, as a subject may read the whole file for each split.
  static double WorkOf(std::span<const Request> requests, Drive drive) {
    constexpr double kWorkOfOpening = 256;
    double work = 0;
    for (const Request& request : requests) {
      const std::uint64_t amount = std::max<std::uint64_t>(request.amount.value_or(1), 1);
      std::uint64_t splits = drive == Drive::kRanges ? request.ranges.size() : amount;
      if (drive == Drive::kSize && request.amount) splits = request.file->size() / amount + 1;
      work += static_cast<double>(splits) *
              (static_cast<double>(request.file->decoded_size()) + kWorkOfOpening);
    }
    return work;
  }

  void Observe(double work, Seconds took) {
    // Each figure follows a rise at once and a fall slowly.
    constexpr double kMemory = 0.97;
    if (work < kLargeWork) {
      latency_ = std::max(took, kMemory * latency_);
    } else {
      per_work_ = std::max(took / work, kMemory * per_work_.value_or(Seconds()));
    }
  }

  Seconds Limit(double work) const {
    constexpr double kMargin = 8;
    constexpr Seconds kUnmeasuredPerWork(2e-7);
    const Seconds expected = latency_ + work * per_work_.value_or(kUnmeasuredPerWork);
    return kMargin * expected + (impatient ? std::min(least_wait, timeout_) : timeout_);
  }

  bool impatient = false;
  Seconds least_wait{0.15};

 private:
  static constexpr double kLargeWork = 1e5;

  Seconds timeout_;
  Seconds latency_{0};
  std::optional<Seconds> per_work_;
};

}  // namespace splitcheck
