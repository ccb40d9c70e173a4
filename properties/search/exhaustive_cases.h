// The first stage: every short string over a few tokens, with every partition.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "splitcheck/properties/case.h"
#include "splitcheck/properties/dialect.h"

namespace splitcheck {

// The tokens that `options` suggest. With none, they are a, CR and LF.
std::vector<std::string> TokensFor(const ReadOptions& options, const Dialect& dialect);

// Yields the strings shortest first, from number `first`, in steps of `stride`.
class ExhaustiveCases {
 public:
  ExhaustiveCases(const ReadOptions& options, std::vector<std::string> tokens,
                  std::optional<std::size_t> most_tokens, std::uint64_t first = 0,
                  std::uint64_t stride = 1);

  // Overwrites `value`, reusing its memory. False at the end.
  bool Next(Case& value);

 private:
  void Advance(std::uint64_t steps);

  Case blank_;
  std::vector<std::string> tokens_;
  std::optional<std::size_t> most_tokens_;
  std::uint64_t stride_;
  std::vector<std::uint64_t> digits_;  // The string's number in bijective base tokens_.size().
};

}  // namespace splitcheck
