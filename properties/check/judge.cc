#include "judge.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "classify.h"
#include "splitcheck/properties/compare.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/splitting.h"

namespace splitcheck {
namespace {

using Status = Verdict::Status;
using Known = Trial::Known;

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

class Judgement {
 public:
  Judgement(Trial& trial, Subject& subject, const Format& format)
      : trial_(trial),
        subject_(subject),
        format_(format),
        case_(trial.test_case()),
        driver_(DriverOf(subject.capabilities().drive)),
        ordered_(subject.capabilities().ordered) {}

  Verdict Run() && {
    const Reply& baseline = trial_.ReplyTo(0, subject_);
    bool go_on = case_.hole ? JudgeHoleBaseline(baseline) : JudgeUnsplit(baseline);
    for (std::size_t i = 1; go_on && i < trial_.requests().size(); ++i) {
      go_on = JudgeSplit(i, baseline.outcome == Outcome::kOk ? &baseline : nullptr);
    }
    verdict_.slow_answers = trial_.SlowAnswers();
    if (verdict_.status != Status::kPass) return std::move(verdict_);
    if (!verdict_.failures.empty()) {
      verdict_.status = Status::kFail;
    } else if (refused_ && !split_judged_) {
      verdict_.status = Status::kRefused;
    }
    return std::move(verdict_);
  }

 private:
  // Each of these returns whether to go on to the next request.

  bool JudgeHoleBaseline(const Reply& reply) {
    return reply.outcome == Outcome::kOk || (JudgeOutcome(0, reply, Oracle::kHole), false);
  }

  bool JudgeUnsplit(const Reply& reply) {
    if (reply.outcome == Outcome::kError && MayBeInvalid()) {
      verdict_ = {.status = Status::kSkipped, .message = "the reader takes it for invalid input"};
      return false;
    }
    if (reply.outcome != Outcome::kOk) return JudgeOutcome(0, reply, Oracle::kModel);
    verdict_.split_reads += reply.split_ends.size();
    const std::array parts = {AllOf(reply.records)};
    if (trial_.known() == Known::kCount && !HasExpectedCount(reply.records.size())) {
      ReportCount(reply);
    } else if (trial_.known() == Known::kRecords) {
      const ModelOutput* model = MatchingReading(parts);
      if (model == nullptr && !MayBeInvalid()) {
        ReportRecords(0, reply, AllSplits(reply), Oracle::kModel, trial_.expected().records);
      } else if (model != nullptr && ordered_ && !reply.offsets.empty() &&
                 !model->offsets.empty() && reply.offsets != model->offsets) {
        ReportOffsets(0, reply, AllSplits(reply), model->offsets);
      }
    }
    unsplit_is_wrong_ = !verdict_.failures.empty();
    return unsplit_is_wrong_ || JudgeCounted(0, reply);
  }

  // With no `baseline`, the expected records stand in for it.
  bool JudgeSplit(std::size_t index, const Reply* baseline) {
    const Reply& reply = trial_.ReplyTo(index, subject_);
    if (trial_.overlapping() && reply.splits_hidden) {
      trial_.AskForPartitions();
      return JudgeSplit(index, baseline);
    }
    const Oracle oracle = case_.hole ? Oracle::kHole : Oracle::kUnsplit;
    const bool comparable =
        baseline != nullptr || (trial_.known() == Known::kRecords && !MayBeInvalid());
    if (!comparable && reply.outcome == Outcome::kError && MayBeInvalid()) return true;
    if (reply.outcome != Outcome::kOk) return JudgeOutcome(index, reply, oracle);
    if (!comparable) return true;
    Tally(trial_.requests()[index], reply);

    const RecordList& whole = baseline != nullptr ? baseline->records : trial_.expected().records;
    std::span<const std::uint64_t> offsets;
    if (baseline != nullptr && ordered_ && !case_.hole && !reply.offsets.empty()) {
      offsets = baseline->offsets;
    }
    if (trial_.overlapping()
            ? EveryRangeIsInPlace(reply, whole, offsets)
            : SameRecords(reply.records, whole, ordered_) &&
                  (offsets.empty() || std::ranges::equal(reply.offsets, offsets))) {
      return JudgeCounted(index, reply);
    }
    const auto is_wrong = [&](const Partition& partition) {
      return ReportIfWrong(index, reply, partition, oracle, whole, offsets);
    };
    return !(trial_.overlapping() ? AnyPartition(is_wrong) : is_wrong(AllSplits(reply))) &&
           JudgeCounted(index, reply);
  }

  // For a reply without records.
  bool JudgeOutcome(std::size_t index, const Reply& reply, Oracle oracle) {
    if (reply.outcome == Outcome::kRefused) {
      refused_ = true;
      verdict_.message = reply.message;
      return true;
    }
    if (reply.outcome == Outcome::kBroken || reply.outcome == Outcome::kStopped) {
      verdict_.status = reply.outcome == Outcome::kBroken ? Status::kBroken : Status::kSkipped;
      verdict_.message = reply.message;
      return false;
    }
    const Request& request = trial_.requests()[index];
    Failure& failure = AddFailure(index, oracle, request);
    if (trial_.known() == Known::kRecords && oracle != Oracle::kHole) {
      failure.expected = trial_.expected().records.Copy();
    }
    failure.message = reply.message;
    failure.needs_earlier_requests = reply.needs_earlier_requests;
    failure.kind = reply.outcome == Outcome::kCrash  ? FailureKind::kCrash
                   : reply.outcome == Outcome::kHang ? FailureKind::kHang
                                                     : FailureKind::kError;
    for (const Range range : request.ranges) failure.actual.push_back({range, {}});
    if (index != 0 && trial_.overlapping()) failure.failing.splitting = case_.splitting;
    return false;
  }

  bool JudgeCounted(std::size_t index, const Reply& reply) {
    if (!reply.counted || *reply.counted == reply.records.size()) return true;
    Failure& failure = AddFailure(index, Oracle::kCounted, trial_.requests()[index]);
    failure.kind =
        *reply.counted < reply.records.size() ? FailureKind::kLost : FailureKind::kDuplicated;
    failure.message = "it counts " + Counted(*reply.counted, "record") + ", and gives " +
                      std::to_string(reply.records.size());
    if (index != 0 && trial_.overlapping()) failure.failing.splitting = case_.splitting;
    return false;
  }

  void Tally(const Request& request, const Reply& reply) {
    split_judged_ = true;
    const bool divided = driver_.PartsIn(request) > 1;
    if (driver_.traits.one_pass) {
      ++verdict_.split_reads;
      verdict_.split |= divided;
      return;
    }
    verdict_.split_reads += std::max(request.ranges.size(), reply.split_ends.size());
    verdict_.unverified |= reply.splits_hidden && divided;
    if (reply.splits_hidden || driver_.traits.takes_cuts) {
      verdict_.split |= divided;
      return;
    }
    // A planner that gives every record to one split has not been seen to split.
    std::size_t with_records = 0;
    for (const std::size_t split : AllSplits(reply))
      with_records += SplitOf(reply, split).size() != 0;
    verdict_.split |= with_records > 1;
  }

  // All partitions are right if each range [a, b) has records k(a) to k(b) of the whole, where
  // k(x) is how many [0, x) has.
  bool EveryRangeIsInPlace(const Reply& reply, const RecordList& whole,
                           std::span<const std::uint64_t> offsets) const {
    const auto k = [&](std::uint64_t x) { return x == 0 ? 0 : SplitOf(reply, x - 1).size(); };
    if (k(trial_.file().size()) != whole.size()) return false;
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
    const std::uint64_t size = trial_.file().size();
    return AnyCuts(case_.splitting, size, [&](std::span<const std::uint64_t> cuts) {
      Partition partition;
      std::uint64_t start = 0;
      for (const std::uint64_t cut : cuts) {
        partition.push_back(IndexOfRange(case_.splitting, size, std::exchange(start, cut), cut));
      }
      partition.push_back(IndexOfRange(case_.splitting, size, start, size));
      return holds(partition);
    });
  }

  bool ReportIfWrong(std::size_t index, const Reply& reply, const Partition& partition,
                     Oracle oracle, const RecordList& whole,
                     std::span<const std::uint64_t> offsets) {
    std::vector<Slice> parts;
    for (const std::size_t split : partition) parts.push_back(SplitOf(reply, split));
    if (!AddUpTo(parts, whole, ordered_)) {
      // An unsplit read that is wrong or absent is no standard for the splits.
      const bool by_model = (unsplit_is_wrong_ || refused_) && trial_.known() == Known::kRecords;
      if (by_model && MatchingReading(parts) != nullptr) return false;
      ReportRecords(index, reply, partition, oracle,
                    by_model && unsplit_is_wrong_ ? trial_.expected().records : whole);
      return true;
    }
    if (offsets.empty() || unsplit_is_wrong_) return false;
    std::vector<std::uint64_t> got;
    for (const Slice& part : parts) {
      for (std::size_t i = part.first; i < part.last; ++i) got.push_back(reply.offsets[i]);
    }
    if (std::ranges::equal(got, offsets)) return false;
    ReportOffsets(index, reply, partition, offsets);
    return true;
  }

  bool HasExpectedCount(std::size_t count) const {
    return count == std::get<RecordSpans>(case_.held_to).spans.size();
  }

  const ModelOutput* MatchingReading(std::span<const Slice> parts) {
    if (AddUpTo(parts, trial_.expected().records, ordered_)) return &trial_.expected();
    if (!other_reading_) other_reading_.emplace();
    for (const Reading reading : format_.ReadingsOf(case_)) {
      if (reading != 0 && format_.Model(case_, reading, *other_reading_) &&
          AddUpTo(parts, other_reading_->records, ordered_)) {
        return &*other_reading_;
      }
    }
    return nullptr;
  }

  // Whether a right reader may take the file for malformed. That excuses an error or other records
  // in the unsplit read, and nothing else.
  bool MayBeInvalid() const {
    if (trial_.known() == Known::kNothing) return true;
    ModelOutput unused;
    return format_.DialectOf(case_) &&
           std::ranges::any_of(format_.ReadingsOf(case_), [&](Reading reading) {
             return !format_.Model(case_, reading, unused);
           });
  }

  // The failing case stands alone: it has the splitting of `request`, and what it was held to.
  Failure& AddFailure(std::size_t index, Oracle oracle, const Request& request) {
    Failure& failure = verdict_.failures.emplace_back();
    failure.oracle = oracle;
    Case& failing = failure.failing = case_;
    if (const std::optional<Dialect> dialect = format_.DialectOf(case_)) failing.held_to = *dialect;
    if (!case_.hole) failing.splitting = driver_.SplittingOf(request);
    failing.handoff = request.handoff;
    failing.settings = *request.settings;
    if (index == 0 || trial_.overlapping()) failing.overshoot = 0;
    return failure;
  }

  Failure& ReportRecords(std::size_t index, const Reply& reply, const Partition& partition,
                         Oracle oracle, const RecordList& expected) {
    Request request = trial_.requests()[index];
    const bool has_ranges = !request.ranges.empty() && !reply.splits_hidden;
    std::vector<Range> ranges;
    std::vector<SplitRecords> actual;
    for (const std::size_t split : partition) {
      const Slice part = SplitOf(reply, split);
      actual.push_back({std::nullopt, reply.records.Copy(part.first, part.last)});
      if (has_ranges) actual.back().range = ranges.emplace_back(request.ranges[split]);
    }
    if (has_ranges) request.ranges = ranges;
    Failure& failure = AddFailure(index, oracle, request);
    failure.expected = expected.Copy();
    failure.actual = std::move(actual);
    failure.splits_hidden = reply.splits_hidden;
    if (oracle != Oracle::kOffsets) {
      failure.kind = Classify(failure.expected, failure.actual, ordered_);
    }
    return failure;
  }

  void ReportCount(const Reply& reply) {
    RecordList meant;
    for (const Range span : std::get<RecordSpans>(case_.held_to).spans) {
      meant.Add(std::string_view(case_.content).substr(span.start, span.length));
    }
    Failure& failure = ReportRecords(0, reply, AllSplits(reply), Oracle::kModel, meant);
    failure.kind =
        reply.records.size() < meant.size() ? FailureKind::kLost : FailureKind::kDuplicated;
    failure.message = "the grammar means " + Counted(meant.size(), "record") +
                      ", and the reader gives " + std::to_string(reply.records.size()) +
                      "; a reader that is meant to differ says \"filters\": true";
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
  const Format& format_;
  const Case& case_;
  const Driver& driver_;
  const bool ordered_;
  std::optional<ModelOutput> other_reading_;
  bool refused_ = false;
  bool unsplit_is_wrong_ = false;
  bool split_judged_ = false;
  Verdict verdict_;
};

}  // namespace

Verdict Judge(Trial& trial, Subject& subject, const Format& format) {
  if (const std::optional<Error>& error = trial.file().error()) {
    return {.status = Status::kBroken, .message = error->message};
  }
  return Judgement(trial, subject, format).Run();
}

}  // namespace splitcheck
