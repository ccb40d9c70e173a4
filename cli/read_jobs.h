// Reads splits on several threads, and prints their records in order and in bounded memory.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "cli/input.h"

namespace splitcheck::cli {

// Neighbouring splits of one file; none for a stream.
struct ReadTask {
  std::shared_ptr<const Input> input;
  std::vector<Split> splits;
};

struct ReadTotals {
  std::uint64_t records = 0;
  std::uint64_t dropped_lines = 0;
};

// `next` yields the tasks in order and is never called concurrently. The tasks alone decide the
// output and which error ends it, whatever `jobs` is.
Result<ReadTotals> RunReadTasks(const std::function<Result<std::optional<ReadTask>>()>& next,
                                std::size_t jobs, bool count_only);

}  // namespace splitcheck::cli
