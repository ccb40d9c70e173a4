#include "properties/check/judge.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "properties/check/classify.h"
#include "properties/check/compare.h"
#include "properties/check/splitting.h"

namespace splitcheck {
namespace {

using Status = Verdict::Status;

// Some of a reply's splits, by index, that together cover the file.
using Partition = std::vector<std::size_t>;

Partition AllSplits(const Reply& reply) {
  Partition all(reply.split_ends.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

void PrefixOffsets(std::vector<std::string>& records, std::span<const std::uint64_t> offsets) {
  for (std::size_t i = 0; i < records.size(); ++i) {
    records[i] = std::to_string(offsets[i]) + ':' + records[i];
  }
}

class Hearing {
 public:
  Hearing(Trial& trial, Subject& subject, const Dialect& dialect)
      : trial_(trial),
        subject_(subject),
        dialect_(dialect),
        value_(trial.value()),
        ordered_(subject.capabilities().ordered) {}

  Verdict Run() && {
    const Reply& baseline = trial_.ReplyTo(0, subject_);
    const bool refused = baseline.outcome == Outcome::kRefused;
    bool go_on = value_.hole ? HearHoleBaseline(baseline) : HearUnsplit(baseline);
    for (std::size_t i = 1; go_on && i < trial_.requests().size(); ++i) {
      go_on = HearSplit(i, refused ? nullptr : &baseline);
    }
    if (!verdict_.failures.empty() && verdict_.status == Status::kPass) {
      verdict_.status = Status::kFail;
      if (!IsValidInEveryReading()) return {.status = Status::kSkipped};
    }
    if (verdict_.status == Status::kPass && refusals_ > 0 && !split_answered_) {
      verdict_.status = Status::kRefused;
    }
    return std::move(verdict_);
  }

 private:
  // Each of these returns whether to go on to the next request.

  bool HearHoleBaseline(const Reply& reply) {
    if (reply.outcome == Outcome::kOk) return true;
    // What goes wrong without the hole is for other cases to report.
    HearTrouble(0, reply, Oracle::kHole);
    verdict_.failures.clear();
    return false;
  }

  bool HearUnsplit(const Reply& reply) {
    if (reply.outcome != Outcome::kOk) return HearTrouble(0, reply, Oracle::kModel);
    verdict_.split_reads += reply.split_ends.size();
    const ModelOutput* model = MatchingReading(reply.records);
    if (model == nullptr) {
      ReportRecords(0, reply, AllSplits(reply), Oracle::kModel, trial_.model().records);
    } else if (ordered_ && !reply.offsets.empty() && reply.offsets != model->offsets) {
      ReportOffsets(0, reply, AllSplits(reply), model->offsets);
    }
    return true;
  }

  // With no `baseline`, the model stands in for it.
  bool HearSplit(std::size_t index, const Reply* baseline) {
    const Reply& reply = trial_.ReplyTo(index, subject_);
    if (trial_.overlapping() && reply.splits_hidden) {
      trial_.AskForPartitions();
      return HearSplit(index, baseline);
    }
    const Oracle oracle = value_.hole ? Oracle::kHole : Oracle::kUnsplit;
    if (reply.outcome != Outcome::kOk) return HearTrouble(index, reply, oracle);
    Count(trial_.requests()[index], reply);

    const RecordList& whole = baseline != nullptr ? baseline->records : trial_.model().records;
    std::span<const std::uint64_t> offsets;
    if (baseline != nullptr && ordered_ && !value_.hole && !reply.offsets.empty()) {
      offsets = baseline->offsets;
    }
    if (trial_.overlapping()
            ? EveryRangeIsInPlace(reply, whole, offsets)
            : SameRecords(reply.records, whole, ordered_) &&
                  (offsets.empty() || std::ranges::equal(reply.offsets, offsets))) {
      return true;
    }
    const auto is_wrong = [&](const Partition& partition) {
      return ReportIfWrong(index, reply, partition, oracle, whole, offsets);
    };
    return !(trial_.overlapping() ? AnyPartition(is_wrong) : is_wrong(AllSplits(reply)));
  }

  bool HearTrouble(std::size_t index, const Reply& reply, Oracle oracle) {
    if (reply.outcome == Outcome::kRefused) {
      ++refusals_;
      verdict_.message = reply.message;
      return true;
    }
    if (reply.outcome == Outcome::kBroken || reply.outcome == Outcome::kStopped) {
      verdict_.status = reply.outcome == Outcome::kBroken ? Status::kBroken : Status::kSkipped;
      verdict_.message = reply.message;
      return false;
    }
    const std::span<const Range> ranges = trial_.requests()[index].ranges;
    Failure& failure = AddFailure(index, oracle, trial_.model().records);
    if (oracle == Oracle::kHole) failure.expected.clear();
    failure.message = reply.message;
    failure.kind = reply.outcome == Outcome::kCrash  ? FailureKind::kCrash
                   : reply.outcome == Outcome::kHang ? FailureKind::kHang
                                                     : FailureKind::kError;
    for (const Range range : ranges) failure.actual.push_back({range, {}});
    if (index == 0 || !trial_.overlapping()) SetCuts(index, ranges, failure);
    return false;
  }

  void Count(const Request& request, const Reply& reply) {
    split_answered_ = true;
    verdict_.split_reads += std::max(request.ranges.size(), reply.split_ends.size());
    const bool by_size = subject_.capabilities().drive == Drive::kSize;
    const bool asked_for_several =
        request.amount ? (by_size ? *request.amount < trial_.stored_size() : *request.amount > 1)
                       : request.ranges.size() > 1;
    if (reply.splits_hidden) verdict_.unverified |= asked_for_several;
    verdict_.split |= reply.splits_hidden ? asked_for_several : reply.split_ends.size() > 1;
  }

  // All partitions are right if each range [a, b) has records k(a) to k(b) of the whole, where
  // k(x) is how many [0, x) has.
  bool EveryRangeIsInPlace(const Reply& reply, const RecordList& whole,
                           std::span<const std::uint64_t> offsets) const {
    const auto k = [&](std::uint64_t x) { return x == 0 ? 0 : SplitOf(reply, x - 1).size(); };
    if (k(trial_.stored_size()) != whole.size()) return false;
    const std::span<const Range> ranges = trial_.requests()[1].ranges;
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      const Slice got = SplitOf(reply, i);
      const Slice want{&whole, k(ranges[i].start), k(ranges[i].start + ranges[i].length)};
      if (want.first > want.last || want.last > whole.size() || !SameInOrder(got, want)) {
        return false;
      }
      for (std::size_t j = 0; !offsets.empty() && j < got.size(); ++j) {
        if (reply.offsets[got.first + j] != offsets[want.first + j]) return false;
      }
    }
    return true;
  }

  template <typename Predicate>
  bool AnyPartition(const Predicate& holds) const {
    const std::uint64_t size = trial_.stored_size();
    return AnyCuts(value_.splitting, size, [&](std::span<const std::uint64_t> cuts) {
      Partition partition;
      std::uint64_t start = 0;
      for (const std::uint64_t cut : cuts) {
        partition.push_back(trial_.IndexOfRange(std::exchange(start, cut), cut));
      }
      partition.push_back(trial_.IndexOfRange(start, size));
      return holds(partition);
    });
  }

  bool ReportIfWrong(std::size_t index, const Reply& reply, const Partition& partition,
                     Oracle oracle, const RecordList& whole,
                     std::span<const std::uint64_t> offsets) {
    std::vector<Slice> parts;
    for (const std::size_t split : partition) parts.push_back(SplitOf(reply, split));
    if (!AddUpTo(parts, whole, ordered_)) {
      // Splits that are right are not blamed for differing from a baseline that is wrong or absent.
      const bool baseline_is_doubtful = !verdict_.failures.empty() || refusals_ > 0;
      if (baseline_is_doubtful && MatchingReading(parts) != nullptr) return false;
      ReportRecords(index, reply, partition, oracle, whole);
      return true;
    }
    if (offsets.empty() || !verdict_.failures.empty()) return false;
    std::vector<std::uint64_t> got;
    for (const Slice& part : parts) {
      for (std::size_t i = part.first; i < part.last; ++i) got.push_back(reply.offsets[i]);
    }
    if (std::ranges::equal(got, offsets)) return false;
    ReportOffsets(index, reply, partition, offsets);
    return true;
  }

  const ModelOutput* MatchingReading(const RecordList& records) {
    return MatchingReading(std::array{AllOf(records)});
  }

  const ModelOutput* MatchingReading(std::span<const Slice> parts) {
    if (AddUpTo(parts, trial_.model().records, ordered_)) return &trial_.model();
    if (!other_reading_) other_reading_.emplace();
    for (const Reading reading : Readings(value_.options, dialect_)) {
      if (reading != 0 &&
          RunModel(value_.content, value_.options, dialect_, reading, *other_reading_) &&
          AddUpTo(parts, other_reading_->records, ordered_)) {
        return &*other_reading_;
      }
    }
    return nullptr;
  }

  bool IsValidInEveryReading() const {
    return std::ranges::all_of(Readings(value_.options, dialect_), [&](Reading reading) {
      return reading == 0 || VisitModel(value_.content, value_.options, dialect_, reading,
                                        [](std::string_view, std::uint64_t) {});
    });
  }

  Failure& AddFailure(std::size_t index, Oracle oracle, const RecordList& expected) {
    Failure& failure = verdict_.failures.emplace_back();
    failure.failing = value_;
    failure.oracle = oracle;
    failure.expected = expected.Copy(0, expected.size());
    if (index == 0) failure.failing.handoff.reset();
    if (index == 0 || trial_.overlapping()) failure.failing.overshoot = 0;
    return failure;
  }

  // Makes the failure's splitting the one that gives `ranges`, or that was asked for.
  void SetCuts(std::size_t index, std::span<const Range> ranges, Failure& failure) const {
    Splitting& splitting = failure.failing.splitting;
    if (const std::optional<std::uint64_t> amount = trial_.requests()[index].amount) {
      const bool by_size = subject_.capabilities().drive == Drive::kSize;
      splitting = by_size ? Splitting(SplitSize{*amount}) : Splitting(SplitCount{*amount});
      return;
    }
    Cuts cuts;
    for (const Range range : ranges) {
      if (range.start != 0)
        cuts.at.push_back(range.start - (value_.hole ? value_.hole->length : 0));
    }
    splitting = std::move(cuts);
  }

  Failure& ReportRecords(std::size_t index, const Reply& reply, const Partition& partition,
                         Oracle oracle, const RecordList& expected) {
    const std::span<const Range> asked = trial_.requests()[index].ranges;
    Failure& failure = AddFailure(index, oracle, expected);
    failure.splits_hidden = reply.splits_hidden;
    std::vector<Range> shown;
    for (const std::size_t split : partition) {
      const Slice part = SplitOf(reply, split);
      failure.actual.push_back({std::nullopt, reply.records.Copy(part.first, part.last)});
      if (!asked.empty() && !reply.splits_hidden) {
        failure.actual.back().range = shown.emplace_back(asked[split]);
      }
    }
    SetCuts(index, reply.splits_hidden ? asked : shown, failure);
    if (oracle != Oracle::kOffsets) {
      failure.kind = Classify(failure.expected, failure.actual, ordered_);
    }
    return failure;
  }

  void ReportOffsets(std::size_t index, const Reply& reply, const Partition& partition,
                     std::span<const std::uint64_t> expected) {
    Failure& failure = ReportRecords(index, reply, partition, Oracle::kOffsets,
                                     trial_.ReplyTo(0, subject_).records);
    PrefixOffsets(failure.expected, expected);
    for (std::size_t i = 0; i < partition.size(); ++i) {
      PrefixOffsets(failure.actual[i].records,
                    std::span(reply.offsets).subspan(SplitOf(reply, partition[i]).first));
    }
  }

  Trial& trial_;
  Subject& subject_;
  const Dialect& dialect_;
  const Case& value_;
  const bool ordered_;
  std::optional<ModelOutput> other_reading_;
  std::size_t refusals_ = 0;
  bool split_answered_ = false;
  Verdict verdict_;
};

}  // namespace

Verdict Judge(Trial& trial, Subject& subject, const Dialect& dialect) {
  return Hearing(trial, subject, dialect).Run();
}

}  // namespace splitcheck
