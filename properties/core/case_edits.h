// Changes to a case. Those to its content keep the cuts and other marks on the bytes they marked.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "splitcheck/properties/case.h"

namespace splitcheck {

struct Edit {
  std::size_t start = 0;
  std::size_t length = 0;
  std::string_view replacement;
};

// `edits` are in order and do not overlap.
Case WithEdits(const Case& test_case, std::span<const Edit> edits);

// The same for edits all through the file, where a large split size moves like its first cut.
Case EditedThroughout(const Case& test_case, std::span<const Edit> edits);

Case Without(const Case& test_case, std::size_t start, std::size_t length);

// Replaces every occurrence of `from`, which is not empty.
Case Substituted(const Case& test_case, std::string_view from, std::string_view to);

}  // namespace splitcheck
