#pragma once

#include <chrono>
#include <functional>
#include <stop_token>

#include "splitcheck/properties/checker.h"

namespace splitcheck {

struct ShrinkLimits {
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
  // If set, a smaller failure is taken only when this is true of it.
  std::function<bool(const Failure&)> accept;
  // If set, shrinking ends as soon as this is true of the failure.
  std::function<bool(const Failure&)> enough;
  std::stop_token stop;
  // If set, it is shown the verdict on each candidate, which may fail in quite another way.
  std::function<void(const Verdict&)> on_verdict;
};

// The simplest failure found that breaks the same oracle in the same way.
Failure Shrink(Checker& checker, Failure failure, const ShrinkLimits& limits = {});

}  // namespace splitcheck
