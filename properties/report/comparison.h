// Expected beside actual, split by split, as the rows of a table.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "splitcheck/properties/report.h"

namespace splitcheck {

// All of it is legible. A cell is empty where there is nothing to show.
struct ComparisonRow {
  std::string split;  // On a split's first row: its number and its range.
  std::string expected;
  std::string actual;
  std::string remark;  // Such as "lost", "extra" or "differs", for a row that is wrong.
};

struct Comparison {
  ComparisonRow heading;  // It has no `split` if the reader does not tell its splits.
  // Only the surroundings of the first differences; a row of "..." stands for what is left out.
  // None if the finding has no records to show.
  std::vector<ComparisonRow> rows;
};

// A record takes about `width` columns at most.
Comparison Compare(const Finding& finding, std::size_t width);

}  // namespace splitcheck
