// Lets a reader in this process be cut short. One in another process is simply ended.
#pragma once

#include <chrono>
#include <cstdint>
#include <stop_token>

namespace splitcheck {

// While it lives, IsCancelled is true on its thread once `stop` is requested or `deadline` has
// passed. They may nest, and each then counts.
class Cancellation {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Cancellation(std::stop_token stop,
                        Clock::time_point deadline = Clock::time_point::max());
  Cancellation(const Cancellation&) = delete;
  Cancellation& operator=(const Cancellation&) = delete;
  ~Cancellation();

  // For a forked child, which outlives the scopes that it was started in.
  static void ForgetAll();

 private:
  friend bool IsCancelled(std::uint64_t bytes);

  std::stop_token stop_;
  Clock::time_point deadline_;
  Cancellation* outer_;
  std::uint64_t bytes_ = 0;
};

// Ask before each split, with the most `bytes` that it may read, and on true end the reply with
// Outcome::kStopped. It is cheap, and false until there has been work worth cutting short.
bool IsCancelled(std::uint64_t bytes);

}  // namespace splitcheck
