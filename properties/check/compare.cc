#include "splitcheck/properties/compare.h"

#include <algorithm>
#include <string_view>
#include <vector>

namespace splitcheck {
namespace {

std::vector<std::string_view> SortedRecords(std::span<const Slice> parts) {
  std::vector<std::string_view> records;
  for (const Slice& part : parts) {
    for (std::size_t i = part.first; i < part.last; ++i) records.push_back((*part.list)[i]);
  }
  std::ranges::sort(records);
  return records;
}

}  // namespace

bool AddUpTo(std::span<const Slice> parts, const RecordList& whole, bool ordered) {
  if (!ordered) {
    const Slice all = AllOf(whole);
    return SortedRecords(parts) == SortedRecords({&all, 1});
  }
  std::size_t done = 0;
  for (const Slice& part : parts) {
    if (done + part.size() > whole.size()) return false;
    if (!SameInOrder(part, {&whole, done, done + part.size()})) return false;
    done += part.size();
  }
  return done == whole.size();
}

}  // namespace splitcheck
