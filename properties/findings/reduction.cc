#include "reduction.h"

#include <algorithm>
#include <chrono>

#include "splitcheck/properties/cancellation.h"

namespace splitcheck {
namespace {

using Clock = std::chrono::steady_clock;
using Status = Reduction::Status;

class Reducer {
 public:
  Reducer(Checker& checker, WaitingFailure& waiting, ReductionLimits limits)
      : checker_(checker),
        waiting_(waiting),
        finding_(waiting.finding),
        limits_(std::move(limits)) {
    limits_.shrinking.on_verdict = [this](const Verdict& verdict) { Note(verdict); };
  }

  Reduction Run() && {
    result_.status = ShrinkAndConfirm();
    result_.other_symptoms.erase(Symptom(finding_.failure));
    return std::move(result_);
  }

 private:
  Status ShrinkAndConfirm() {
    ShrinkLimits& shrinking = limits_.shrinking;
    const bool hang = finding_.failure.kind == FailureKind::kHang;
    // A reader in this process cannot be timed out, so it is cut short. Reruns get a little longer.
    constexpr std::chrono::seconds kToRerun(2);
    const Cancellation cancellation(
        shrinking.stop,
        std::min(shrinking.deadline, Clock::time_point::max() - kToRerun) + kToRerun);
    // Most candidates for a failure that seldom repeats pass by luck, so it soon stops shrinking.
    if (limits_.timed && !hang && !Rerun(finding_.failure)) {
      shrinking.deadline = std::min(shrinking.deadline, Clock::now() + std::chrono::seconds(1));
      limits_.may_pause = false;
    }
    Failure shrunk = Shrink(checker_, finding_.failure, shrinking);
    if (shrinking.enough(shrunk)) return Status::kCovered;
    const bool out_of_time = Clock::now() >= shrinking.deadline;
    // A smaller hang is not certain until it has been confirmed, so it cannot take this one's
    // place.
    if (limits_.may_pause && out_of_time && !hang) {
      Replace(std::move(shrunk));
      return Status::kPaused;
    }

    const bool was_impatient = checker_.impatient();
    checker_.SetImpatient(false);
    const bool shrunk_repeats = hang ? ConfirmHang(shrunk) : Confirm(std::move(shrunk));
    checker_.SetImpatient(was_impatient);
    if (waiting_.may_be_slow) return Status::kOnlySlow;
    if (limits_.may_pause && out_of_time && shrunk_repeats) return Status::kPaused;
    const bool finished = shrunk_repeats && !out_of_time && !shrinking.stop.stop_requested();
    return finished && !result_.broken ? Status::kShrunk : Status::kUnfinished;
  }

  // These two return whether `shrunk` repeats.

  bool Confirm(Failure shrunk) {
    const bool repeats = FailsEveryTime(shrunk);
    const bool rerun_passed = last_rerun_ended_ && !repeats;
    const bool falls_back =
        !repeats && shrunk.failing != finding_.failure.failing && FailsEveryTime(finding_.failure);
    finding_.repeated = repeats || falls_back;
    finding_.flaky = rerun_passed && !falls_back;
    if (!falls_back) Replace(std::move(shrunk));
    return repeats;
  }

  // A slow reader's hang shrinks to where it is just slower than the shrinker's patience. Then the
  // hang stands as it was found.
  bool ConfirmHang(const Failure& shrunk) {
    const bool changed = shrunk.failing != finding_.failure.failing;
    std::optional<Failure> again = Rerun(shrunk);
    const bool repeats = again.has_value();
    if (!repeats && changed && waiting_.may_be_slow) again = Rerun(finding_.failure);
    finding_.repeated = again.has_value();
    finding_.flaky = !again && !changed && last_rerun_ended_;
    if (again) {
      waiting_.may_be_slow = false;
      Replace(std::move(*again));  // Its message tells of the full wait.
    }
    return repeats;
  }

  // A failure that comes every other time passes one rerun by luck, and seldom eight.
  bool FailsEveryTime(const Failure& failure) {
    constexpr int kMostReruns = 8;
    // One that needs earlier requests would not come again in a replay. An engine that is slow to
    // start is also slow to warm up, so that is left to Triage::RerunInFreshProcess.
    constexpr std::chrono::milliseconds kQuickStart(150);
    if (failure.kind > FailureKind::kHang) checker_.subject().Restart(kQuickStart);
    const auto enough = Clock::now() + std::chrono::milliseconds(300);
    for (int rerun = 0; rerun < kMostReruns; ++rerun) {
      if (!Rerun(failure)) return false;
      if (Clock::now() > enough) break;
    }
    return true;
  }

  std::optional<Failure> Rerun(const Failure& failure) {
    Verdict verdict = checker_.Check(failure.failing);
    Note(verdict);
    last_rerun_ended_ =
        verdict.status != Verdict::Status::kSkipped && verdict.status != Verdict::Status::kBroken;
    const auto same = std::ranges::find(verdict.failures, Symptom(failure), Symptom);
    if (same == verdict.failures.end()) return std::nullopt;
    return std::move(*same);
  }

  // A saved case no longer stands for the finding once its failure has changed.
  void Replace(Failure failure) {
    if (failure.failing != finding_.failure.failing) finding_.case_path.clear();
    finding_.failure = std::move(failure);
  }

  void Note(const Verdict& verdict) {
    NoteOtherSymptoms(verdict, checker_.impatient(), finding_, limits_.is_unknown, result_);
  }

  Checker& checker_;
  WaitingFailure& waiting_;
  Finding& finding_;
  ReductionLimits limits_;
  bool last_rerun_ended_ = false;  // It was not stopped, and the subject did not break.
  Reduction result_;
};

}  // namespace

void NoteOtherSymptoms(const Verdict& verdict, bool impatient, const Finding& finding,
                       const std::function<bool(const Failure&)>& is_unknown,
                       Reduction& reduction) {
  reduction.slow_answers += verdict.slow_answers;
  if (verdict.status == Verdict::Status::kBroken) reduction.broken = verdict.message;
  for (const Failure& failure : verdict.failures) {
    const std::string symptom = Symptom(failure);
    const bool may_be_slow = failure.kind == FailureKind::kHang && impatient;
    if (symptom == Symptom(finding.failure)) continue;
    const auto rank = [](bool slow, const Failure& one) {
      return std::pair(slow, one.failing.content.size());
    };
    const auto kept = reduction.other_symptoms.find(symptom);
    const bool is_better =
        kept == reduction.other_symptoms.end() ||
        rank(may_be_slow, failure) < rank(kept->second.may_be_slow, kept->second.finding.failure);
    if (!is_better || (is_unknown && !is_unknown(failure))) continue;
    reduction.other_symptoms[symptom] = {{.failure = failure,
                                          .stage = finding.stage,
                                          .cases_before = finding.cases_before,
                                          .seconds_before = finding.seconds_before,
                                          .is_private = finding.is_private},
                                         may_be_slow};
  }
}

Reduction Reduce(Checker& checker, WaitingFailure& waiting, ReductionLimits limits) {
  return Reducer(checker, waiting, std::move(limits)).Run();
}

}  // namespace splitcheck
