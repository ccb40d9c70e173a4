// How long to wait for a subject, from how fast it has been.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <span>

#include "splitcheck/properties/driver.h"

namespace splitcheck {

class Pace {
 public:
  using Seconds = std::chrono::duration<double>;

  explicit Pace(Seconds timeout) : timeout_(timeout) {}

  struct Work {
    double splits = 0;
    double bytes = 0;  // Counted for each split, as a subject may read the whole file for each.
  };

  static Work WorkOf(std::span<const Request> requests, Drive drive) {
    constexpr double kWorkOfOpening = 256;
    Work work;
    for (const Request& request : requests) {
      const Driver& driver = DriverOf(drive);
      const std::uint64_t splits =
          driver.traits.one_pass ? 1 : std::max<std::uint64_t>(driver.PartsIn(request), 1);
      work.splits += static_cast<double>(splits);
      work.bytes += static_cast<double>(splits) *
                    (static_cast<double>(request.file->decoded_size()) + kWorkOfOpening);
    }
    return work;
  }

  void Observe(Work work, Seconds took) {
    // No split can cost more than the least that one has cost, apart from its bytes.
    per_split_ = std::min(took / work.splits, per_split_.value_or(took));
    // These two follow a rise at once and a fall slowly.
    constexpr double kMemory = 0.97;
    if (work.bytes < kLargeWork) {
      latency_ = std::max(took, kMemory * latency_);
    } else {
      per_byte_ = std::max(took / work.bytes, kMemory * per_byte_.value_or(Seconds()));
    }
  }

  Seconds Limit(Work work) const {
    constexpr double kMargin = 8;
    constexpr double kMarginOnSplits = 3;  // Their estimate already errs high.
    constexpr Seconds kUnmeasuredPerByte(2e-7);
    const Seconds expected = latency_ + work.bytes * per_byte_.value_or(kUnmeasuredPerByte);
    return kMargin * expected + kMarginOnSplits * work.splits * per_split_.value_or(Seconds()) +
           (impatient ? std::min(least_wait, timeout_) : timeout_);
  }

  bool impatient = false;
  Seconds least_wait{0.15};

 private:
  static constexpr double kLargeWork = 1e5;

  Seconds timeout_;
  Seconds latency_{0};
  std::optional<Seconds> per_split_;
  std::optional<Seconds> per_byte_;
};

}  // namespace splitcheck
