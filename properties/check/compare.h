// Whether replies hold the right records.
#pragma once

#include <cstddef>
#include <span>

#include "splitcheck/properties/subject.h"

namespace splitcheck {

// Records [first, last) of a list.
struct Slice {
  const RecordList* list = nullptr;
  std::size_t first = 0;
  std::size_t last = 0;

  std::size_t size() const { return last - first; }
};

inline Slice AllOf(const RecordList& list) { return {&list, 0, list.size()}; }

inline Slice SplitOf(const Reply& reply, std::size_t split) {
  return {&reply.records, split == 0 ? 0 : reply.split_ends[split - 1], reply.split_ends[split]};
}

inline bool SameInOrder(Slice left, Slice right) {
  if (left.size() != right.size()) return false;
  for (std::size_t i = 0; i < left.size(); ++i) {
    if ((*left.list)[left.first + i] != (*right.list)[right.first + i]) return false;
  }
  return true;
}

// Whether `parts`, one after another, are `whole`.
bool AddUpTo(std::span<const Slice> parts, const RecordList& whole, bool ordered);

inline bool SameRecords(const RecordList& left, const RecordList& right, bool ordered) {
  const Slice all = AllOf(left);
  return AddUpTo({&all, 1}, right, ordered);
}

}  // namespace splitcheck
