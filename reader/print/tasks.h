// Divides a job's files into the pieces that threads take in turn.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "splitcheck/reader/print_records.h"

namespace splitcheck::internal {

// Neighbouring splits of one file; none for a stream.
struct Task {
  std::shared_ptr<const PrintInput> input;
  std::vector<Split> splits;
};

class Tasks {
 public:
  explicit Tasks(const PrintJob& job) : job_(job) {}

  // Nothing after the last.
  Result<std::optional<Task>> Next();

 private:
  Result<std::vector<Split>> Plan() const;
  std::uint64_t TaskSize() const;

  const PrintJob& job_;
  std::shared_ptr<const PrintInput> input_;
  std::vector<Split> splits_;
  std::size_t next_split_ = 0;
};

}  // namespace splitcheck::internal
