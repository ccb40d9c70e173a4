#include "classify.h"

#include <algorithm>
#include <string_view>
#include <vector>

namespace splitcheck {
namespace {

using Views = std::vector<std::string_view>;

Views Sorted(Views records) {
  std::ranges::sort(records);
  return records;
}

bool IsSubsequence(const Views& part, const Views& whole) {
  std::size_t matched = 0;
  for (const std::string_view record : whole) {
    if (matched < part.size() && part[matched] == record) ++matched;
  }
  return matched == part.size();
}

bool HasOnlyExtraCopies(const Views& sorted_actual, const Views& sorted_expected) {
  return std::ranges::includes(sorted_actual, sorted_expected) &&
         std::ranges::all_of(sorted_actual, [&](std::string_view record) {
           return std::ranges::binary_search(sorted_expected, record);
         });
}

// Whether `coarse` is `fine` with some neighbours joined, with or without bytes between them.
bool IsJoined(const Views& coarse, const Views& fine) {
  std::size_t next = 0;
  for (std::size_t i = 0; i < coarse.size(); ++i) {
    std::string_view rest = coarse[i];
    if (next == fine.size() || !rest.starts_with(fine[next])) return false;
    rest.remove_prefix(fine[next++].size());
    const std::size_t reserved = coarse.size() - i - 1;
    while (next + reserved < fine.size() && (!rest.empty() || reserved == 0)) {
      const std::size_t found = rest.find(fine[next]);
      if (found == std::string_view::npos) break;
      rest.remove_prefix(found + fine[next++].size());
    }
  }
  return next == fine.size();
}

// Whether `actual` is `expected` plus records that are pieces of the one before or after them.
bool HasOnlyExtraPieces(const Views& actual, const Views& expected) {
  std::size_t next = 0;
  for (const std::string_view record : actual) {
    if (next < expected.size() && record == expected[next]) {
      ++next;
      continue;
    }
    const bool piece = (next > 0 && expected[next - 1].ends_with(record)) ||
                       (next < expected.size() && expected[next].starts_with(record));
    if (record.empty() || !piece) return false;
  }
  return next == expected.size();
}

}  // namespace

FailureKind Classify(std::span<const std::string> expected, std::span<const SplitRecords> actual,
                     bool ordered) {
  const Views want(expected.begin(), expected.end());
  Views got;
  for (const SplitRecords& split : actual) {
    got.insert(got.end(), split.records.begin(), split.records.end());
  }
  if (ordered && IsSubsequence(got, want)) return FailureKind::kLost;
  const Views sorted_want = Sorted(want);
  const Views sorted_got = Sorted(got);
  if (sorted_got == sorted_want) return FailureKind::kReordered;
  if (!ordered && std::ranges::includes(sorted_want, sorted_got)) return FailureKind::kLost;
  if (HasOnlyExtraCopies(sorted_got, sorted_want)) return FailureKind::kDuplicated;
  if (got.size() < want.size() && IsJoined(got, want)) return FailureKind::kMerged;
  // An extra empty record is a piece of nothing.
  if (got.size() > want.size() &&
      (IsSubsequence(want, got) ? HasOnlyExtraPieces(got, want) : IsJoined(want, got))) {
    return FailureKind::kTorn;
  }
  return FailureKind::kAltered;
}

}  // namespace splitcheck
