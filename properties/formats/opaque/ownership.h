// Finds the bytes that decide which split owns a record, knowing nothing of the format.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "splitcheck/reader/range.h"

namespace splitcheck {

// Halves the ranges that give records, until each is one byte.
class OwnershipSearch {
 public:
  // Is given the two halves of each of some ranges, and returns how many records each half gives.
  // An empty answer ends the search.
  using CountRecords = std::function<std::vector<std::uint64_t>(std::span<const Range> halves)>;

  OwnershipSearch(std::uint64_t file_size, CountRecords count)
      : waiting_{Range{0, file_size}}, count_(std::move(count)) {}

  // The offsets of up to `most` more such bytes, from all over the file. Empty at the end.
  std::vector<std::uint64_t> Next(std::size_t most);

 private:
  std::deque<Range> waiting_;
  CountRecords count_;
};

}  // namespace splitcheck
