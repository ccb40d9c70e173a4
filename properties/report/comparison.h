// Expected beside actual, split by split, as the rows of a table.
#pragma once

#include <string>
#include <vector>

#include "splitcheck/properties/failure.h"

namespace splitcheck {

// All of it is printable. A cell is empty where there is nothing to show.
struct ComparisonRow {
  std::string split;  // On a split's first row: its number and its range.
  std::string expected;
  std::string actual;
  std::string remark;  // "lost", "extra" or "differs", for a row that is wrong.
};

// Only the surroundings of the first differences; a row of "..." stands for what is left out.
// Empty for a crash, hang or error.
std::vector<ComparisonRow> Compare(const Failure& failure);

}  // namespace splitcheck
