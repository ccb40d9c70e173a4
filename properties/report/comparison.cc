#include "comparison.h"

#include <fmt/core.h>

#include <algorithm>

#include "splitcheck/properties/bytes_text.h"

namespace splitcheck {
namespace {

struct Pair {
  std::size_t split = 0;
  const std::string* expected = nullptr;
  const std::string* actual = nullptr;

  bool wrong() const {
    return expected != nullptr && actual != nullptr ? *expected != *actual : expected != actual;
  }
};

// Walks both lists, and after a difference takes the nearest place where they agree again.
std::vector<Pair> Align(const Failure& failure) {
  constexpr std::size_t kLookAhead = 16;
  const std::vector<std::string>& want = failure.expected;
  std::vector<Pair> got;
  for (std::size_t split = 0; split < failure.actual.size(); ++split) {
    for (const std::string& record : failure.actual[split].records) {
      got.push_back({split, nullptr, &record});
    }
  }
  const auto agree = [&](std::size_t i, std::size_t j) {
    return i < want.size() && j < got.size() ? want[i] == *got[j].actual
                                             : i == want.size() && j == got.size();
  };
  const auto distance_to_agreement = [&](std::size_t i, std::size_t j) {
    for (std::size_t total = 1; total <= kLookAhead; ++total) {
      for (std::size_t lost = 0; lost <= total; ++lost) {
        if (agree(i + lost, j + total - lost)) return std::pair(lost, total - lost);
      }
    }
    const std::size_t wanted = want.size() - i;
    const std::size_t left = got.size() - j;
    return std::pair<std::size_t, std::size_t>(wanted >= left ? 1 : 0, wanted <= left ? 1 : 0);
  };

  std::vector<Pair> pairs;
  for (std::size_t i = 0, j = 0; i < want.size() || j < got.size();) {
    const auto [wanted, taken] =
        agree(i, j) ? std::pair<std::size_t, std::size_t>(1, 1) : distance_to_agreement(i, j);
    for (std::size_t step = 0; step < std::max(wanted, taken); ++step) {
      Pair pair = step < taken ? got[j++] : Pair{pairs.empty() ? 0 : pairs.back().split};
      if (step < wanted) pair.expected = &want[i++];
      pairs.push_back(pair);
    }
  }
  return pairs;
}

// Gives each split that has no pair an empty one.
std::vector<Pair> WithEverySplit(const std::vector<Pair>& pairs, std::size_t splits) {
  std::vector<Pair> all;
  std::size_t next = 0;
  for (const Pair& pair : pairs) {
    while (next < pair.split) all.push_back({next++});
    next = pair.split + 1;
    all.push_back(pair);
  }
  while (next < splits) all.push_back({next++});
  return all;
}

std::string LabelOf(const Failure& failure, std::size_t split) {
  if (failure.splits_hidden) return "all";
  if (split >= failure.actual.size()) return "none";
  const std::optional<Range> range = failure.actual[split].range;
  return range ? fmt::format("{} [{}, {})", split + 1, range->start, range->end())
               : std::to_string(split + 1);
}

ComparisonRow RowOf(const Pair& pair) {
  ComparisonRow row;
  if (pair.expected != nullptr) row.expected = Quote(*pair.expected);
  if (pair.actual != nullptr) row.actual = Quote(*pair.actual);
  if (!pair.wrong()) return row;
  row.remark = pair.actual == nullptr ? "lost" : pair.expected == nullptr ? "extra" : "differs";
  if (row.expected.find(" bytes... ") != std::string::npos && pair.actual != nullptr) {
    const auto differs = std::ranges::mismatch(*pair.expected, *pair.actual).in1;
    row.remark += fmt::format(" from byte {}", differs - pair.expected->begin());
  }
  return row;
}

}  // namespace

std::vector<ComparisonRow> Compare(const Failure& failure) {
  constexpr std::size_t kMostRows = 16;
  constexpr std::size_t kContext = 2;
  if (failure.kind <= FailureKind::kError) return {};
  const std::vector<Pair> pairs = WithEverySplit(Align(failure), failure.actual.size());
  const auto is_shown = [&](std::size_t index) {
    const auto first =
        pairs.begin() + static_cast<std::ptrdiff_t>(index - std::min(index, kContext));
    const auto last =
        pairs.begin() + static_cast<std::ptrdiff_t>(std::min(index + kContext + 1, pairs.size()));
    return pairs.size() <= kMostRows || std::any_of(first, last, std::mem_fn(&Pair::wrong));
  };

  std::vector<ComparisonRow> rows;
  bool after_gap = false;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (rows.size() >= kMostRows || !is_shown(i)) {
      if (!std::exchange(after_gap, true)) rows.push_back({"", "...", "..."});
      continue;
    }
    rows.push_back(RowOf(pairs[i]));
    if (std::exchange(after_gap, false) || i == 0 || pairs[i - 1].split != pairs[i].split) {
      rows.back().split = LabelOf(failure, pairs[i].split);
    }
  }
  return rows;
}

}  // namespace splitcheck
