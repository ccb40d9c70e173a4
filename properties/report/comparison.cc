#include "comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "record_text.h"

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

// A grammar says how many records there are, but not what the reader makes of each.
bool ComparesOnlyCounts(const Failure& failure) {
  return failure.oracle == Oracle::kModel &&
         std::holds_alternative<RecordSpans>(failure.failing.held_to);
}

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
    return i < want.size() && j < got.size()
               ? ComparesOnlyCounts(failure) || want[i] == *got[j].actual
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
  if (split >= failure.actual.size()) return "none";
  const std::optional<Range> range = failure.actual[split].range;
  return range ? fmt::format("{} [{}, {})", split + 1, range->start, range->end())
               : std::to_string(split + 1);
}

// Text has rows only if its dialect or a separator says so. Any other reader's records are taken
// for rows if they all have that form.
bool HasRows(const Failure& failure) {
  const Case& failing = failure.failing;
  if (const auto* dialect = std::get_if<Dialect>(&failing.held_to)) {
    return dialect->rows || failing.options.Find("separator") != nullptr;
  }
  const auto are_rows = [&](const std::vector<std::string>& records) {
    return std::ranges::all_of(records, [&](const std::string& record) {
      return !record.empty() &&
             ParseRecord(record, failure.oracle == Oracle::kOffsets, true).is_row;
    });
  };
  return (ComparesOnlyCounts(failure) || are_rows(failure.expected)) &&
         std::ranges::all_of(failure.actual, are_rows, &SplitRecords::records);
}

ComparisonRow RowOf(const Pair& pair, const Failure& failure, bool has_rows, std::size_t width) {
  const bool only_counts = ComparesOnlyCounts(failure);
  const auto parse = [&](const std::string* record, bool may_be_row) {
    if (record == nullptr) return std::optional<ParsedRecord>();
    return std::optional(ParseRecord(*record, failure.oracle == Oracle::kOffsets, may_be_row));
  };
  const std::optional<ParsedRecord> expected = parse(pair.expected, has_rows && !only_counts);
  const std::optional<ParsedRecord> actual = parse(pair.actual, has_rows);
  const auto cell = [&](const std::optional<ParsedRecord>& record) {
    return record ? WholeRecord(*record, width).value_or(RecordAround(*record, {}, width)) : "";
  };
  ComparisonRow row{.expected = cell(expected), .actual = cell(actual)};
  if (only_counts || !pair.wrong()) return row;
  // Such a record is neither lost nor extra: it is in another row.
  if (failure.kind == FailureKind::kReordered) return row.remark = "out of order", row;
  row.remark = !actual ? "lost" : !expected ? "extra" : "differs";
  if (!actual || !expected || expected->fields == actual->fields ||
      (WholeRecord(*expected, width) && WholeRecord(*actual, width))) {
    return row;
  }
  const Difference at = FirstDifference(*expected, *actual);
  row.expected = WholeRecord(*expected, width).value_or(RecordAround(*expected, at, width));
  row.actual = WholeRecord(*actual, width).value_or(RecordAround(*actual, at, width));
  row.remark = expected->is_row ? fmt::format("field {}, byte {}", at.field + 1, at.byte)
                                : fmt::format("differs at byte {}", at.byte);
  return row;
}

}  // namespace

Comparison Compare(const Finding& finding, std::size_t width) {
  constexpr std::size_t kMostRows = 16;
  constexpr std::size_t kContext = 2;
  const Failure& failure = finding.failure;
  if (finding.is_private || failure.kind <= FailureKind::kError) return {};
  const std::vector<Pair> aligned = Align(failure);
  if (aligned.empty()) return {};
  const bool has_splits = !failure.splits_hidden;
  const std::vector<Pair> pairs = WithEverySplit(aligned, has_splits ? failure.actual.size() : 0);
  const auto is_shown = [&](std::size_t index) {
    const auto first =
        pairs.begin() + static_cast<std::ptrdiff_t>(index - std::min(index, kContext));
    const auto last =
        pairs.begin() + static_cast<std::ptrdiff_t>(std::min(index + kContext + 1, pairs.size()));
    return pairs.size() <= kMostRows || std::any_of(first, last, std::mem_fn(&Pair::wrong));
  };

  const bool has_rows = HasRows(failure);
  std::vector<ComparisonRow> rows;
  bool after_gap = false;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (rows.size() >= kMostRows || !is_shown(i)) {
      if (!std::exchange(after_gap, true)) rows.push_back({"", "...", "..."});
      continue;
    }
    rows.push_back(RowOf(pairs[i], failure, has_rows, width));
    const bool is_first =
        std::exchange(after_gap, false) || i == 0 || pairs[i - 1].split != pairs[i].split;
    if (has_splits && is_first) rows.back().split = LabelOf(failure, pairs[i].split);
  }
  return {{has_splits ? "split" : "",
           ComparesOnlyCounts(failure) ? "the grammar means" : "expected", "actual"},
          std::move(rows)};
}

}  // namespace splitcheck
