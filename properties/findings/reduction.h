// The work on one failure: it is shrunk, and rerun to tell whether it repeats.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "splitcheck/properties/backlog.h"
#include "splitcheck/properties/shrink.h"

namespace splitcheck {

struct Reduction {
  enum class Status {
    kShrunk,      // To the end, and it repeats.
    kUnfinished,  // It is a failure, but is flaky, or there was no time to finish.
    kPaused,      // It is to be shrunk further later.
    kCovered,     // It shrank to one that satisfies ShrinkLimits::enough.
    kOnlySlow,    // It was no hang: given its full time, the subject answered.
  };

  Status status = Status::kUnfinished;

  // What else the subject showed on the way.
  std::map<std::string, WaitingFailure> other_symptoms;  // The smallest failure of each.
  std::uint64_t slow_answers = 0;
  std::optional<std::string> broken;
};

struct ReductionLimits {
  ShrinkLimits shrinking;
  bool may_pause = false;  // At the deadline, in place of settling for what it has.
  bool timed = true;       // False: nothing may depend on the clock.
  // If set, another symptom is noted only when this is true of it.
  std::function<bool(const Failure&)> is_unknown;
};

// Adds to `reduction` what else `verdict` shows, which came up in the work on `finding`.
void NoteOtherSymptoms(const Verdict& verdict, bool impatient, const Finding& finding,
                       const std::function<bool(const Failure&)>& is_unknown, Reduction& reduction);

// Leaves in `waiting` the failure to report, and whether it repeats.
Reduction Reduce(Checker& checker, WaitingFailure& waiting, ReductionLimits limits);

}  // namespace splitcheck
