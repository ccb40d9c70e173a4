// Ends a run early and in good order, so that its results are kept and its children removed.
#pragma once

#include <atomic>

namespace splitcheck {

namespace internal {
inline std::atomic<bool> stop_requested = false;
}  // namespace internal

// Safe in a signal handler.
inline void RequestStop() { internal::stop_requested.store(true, std::memory_order_relaxed); }

inline bool StopRequested() { return internal::stop_requested.load(std::memory_order_relaxed); }

}  // namespace splitcheck
