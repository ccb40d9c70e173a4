// Which of a grammar's rules and alternatives the files so far have used.
#pragma once

#include <atomic>
#include <cstddef>
#include <string>
#include <vector>

#include "derivation.h"

namespace splitcheck::grammar {

// Threads may share it. The grammar must outlive it.
class Coverage {
 public:
  explicit Coverage(const Grammar& grammar);

  void Add(Steps steps);

  // Sentences that name what was never used.
  std::vector<std::string> Gaps() const;

 private:
  const Grammar& grammar_;
  // Each symbol has a slot for itself, and a choice then has one for each of its parts.
  std::vector<std::size_t> slots_;
  std::vector<std::atomic<bool>> used_;
};

}  // namespace splitcheck::grammar
