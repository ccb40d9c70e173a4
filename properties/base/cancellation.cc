#include "splitcheck/properties/cancellation.h"

#include <utility>

namespace splitcheck {
namespace {

thread_local Cancellation* innermost = nullptr;

}  // namespace

Cancellation::Cancellation(std::stop_token stop, Clock::time_point deadline)
    : stop_(std::move(stop)), deadline_(deadline), outer_(std::exchange(innermost, this)) {}

Cancellation::~Cancellation() { innermost = outer_; }

void Cancellation::ForgetAll() { innermost = nullptr; }

bool IsCancelled(std::uint64_t bytes) {
  constexpr std::uint64_t kBytesBetweenLooks = std::uint64_t{1} << 16;
  if (innermost == nullptr) return false;
  innermost->bytes_ += bytes;
  if (innermost->bytes_ < kBytesBetweenLooks) return false;
  const auto now = Cancellation::Clock::now();
  for (const Cancellation* one = innermost; one != nullptr; one = one->outer_) {
    if (one->stop_.stop_requested() || now >= one->deadline_) return true;
  }
  innermost->bytes_ = 0;
  return false;
}

}  // namespace splitcheck
