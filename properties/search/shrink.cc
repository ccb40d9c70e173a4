#include "splitcheck/properties/shrink.h"

#include <algorithm>
#include <numeric>

#include "properties/search/shrink_steps.h"
#include "splitcheck/properties/stop.h"

namespace splitcheck {
namespace {

std::vector<ShrinkStep> AllSteps(const Case& value) {
  std::vector<ShrinkStep> steps = SettingSteps();
  for (ShrinkStep& step : ContentSteps(value.content.size())) steps.push_back(std::move(step));
  return steps;
}

bool IsSameFault(const Failure& was, const Failure& now) {
  if (Symptom(was) == Symptom(now)) return true;
  // "Altered" with a wrong count is a mixture of the plainer kinds, and may become one of them.
  const std::size_t count = std::accumulate(
      was.actual.begin(), was.actual.end(), std::size_t{0},
      [](std::size_t sum, const auto& split) { return sum + split.records.size(); });
  return was.kind == FailureKind::kAltered && count != was.expected.size() &&
         now.oracle == was.oracle && now.kind > FailureKind::kError;
}

class Shrinker {
 public:
  Shrinker(Checker& checker, Failure failure, const ShrinkLimits& limits)
      : checker_(checker),
        limits_(limits),
        batch_(std::max<std::size_t>(checker.subject().capabilities().batch / 2, 1)),
        best_(std::move(failure)) {}

  Failure Run() && {
    // Options go first and with new cuts, since they decide whether this failure is a new one.
    for (const ShrinkStep& step : SettingSteps()) Exhaust(step, /*recut=*/true);
    for (bool progress = true; progress && !Done();) {
      progress = Round(/*recut=*/false) || Round(/*recut=*/true);
    }
    return std::move(best_);
  }

 private:
  bool Done() const {
    return over_ || StopRequested() || std::chrono::steady_clock::now() >= limits_.deadline;
  }

  bool Round(bool recut) {
    if (recut && Recuts(best_.failing).empty()) return false;
    bool progress = false;
    for (const ShrinkStep& step : AllSteps(best_.failing)) progress |= Exhaust(step, recut);
    return progress;
  }

  bool Exhaust(const ShrinkStep& step, bool recut) {
    bool progress = false;
    while (!Done() && TakeOne(step, recut)) progress = true;
    return progress;
  }

  // Other splittings under which a candidate may still fail, if it is small enough to try them.
  std::vector<Splitting> Recuts(const Case& candidate) const {
    constexpr std::uint64_t kEverySplitUpTo = 14;
    constexpr std::uint64_t kEveryCutUpTo = 400;
    constexpr std::uint64_t kEverySizeUpTo = 48;
    if (best_.failing.splitting == Splitting(Cuts{}) || candidate.hole ||
        candidate.overshoot != 0 || candidate.content.size() > kEveryCutUpTo) {
      return {};
    }
    const std::uint64_t size = StoredFile(candidate).size();
    if (size <= kEverySplitUpTo) return {EverySplit{}};
    const bool by_ranges = checker_.subject().capabilities().drive == Drive::kRanges;
    if (!by_ranges && size <= kEverySizeUpTo) return {EveryCut{}};
    if (size > kEveryCutUpTo) return {};
    return by_ranges ? std::vector<Splitting>{EveryCut{}, SplitSize{1}}
                     : std::vector<Splitting>{SplitSize{1}};
  }

  bool TakeOne(const ShrinkStep& step, bool recut) {
    const Case current = best_.failing;
    std::vector<Case> pending;
    bool taken = false;
    step(current, [&](Case candidate) {
      // Undoing a simpler splitting with a new one would go round in circles.
      const bool may_recut = recut && (candidate.content != current.content ||
                                       candidate.splitting == current.splitting);
      const std::vector<Splitting> recuts =
          may_recut ? Recuts(candidate) : std::vector<Splitting>();
      pending.push_back(std::move(candidate));
      for (const Splitting& splitting : recuts) {
        pending.push_back(pending.back());
        pending.back().splitting = splitting;
      }
      if (pending.size() >= batch_) taken = TakeFirstFailing(pending);
      return taken || Done();
    });
    return taken || (!Done() && TakeFirstFailing(pending));
  }

  // Empties `candidates`.
  bool TakeFirstFailing(std::vector<Case>& candidates) {
    const std::vector<Case> all = std::exchange(candidates, {});
    for (std::size_t first = 0; first < all.size(); first += batch_) {
      const auto some = std::span(all).subspan(first, std::min(batch_, all.size() - first));
      for (Verdict& verdict : checker_.CheckAll(some)) {
        over_ |= verdict.status == Verdict::Status::kBroken;
        for (Failure& failure : verdict.failures) {
          if (!IsSameFault(best_, failure) || (limits_.accept && !limits_.accept(failure)))
            continue;
          if (failure.failing == best_.failing) continue;
          best_ = std::move(failure);
          over_ |= limits_.enough && limits_.enough(best_);
          return true;
        }
      }
    }
    return false;
  }

  Checker& checker_;
  const ShrinkLimits& limits_;
  const std::size_t batch_;
  Failure best_;
  bool over_ = false;
};

}  // namespace

bool VisitSmallerCases(const Case& value, const std::function<bool(Case)>& visit) {
  return std::ranges::any_of(AllSteps(value),
                             [&](const ShrinkStep& step) { return step(value, visit); });
}

Failure Shrink(Checker& checker, Failure failure, const ShrinkLimits& limits) {
  const bool was_impatient = checker.impatient();
  checker.SetImpatient(true);
  Failure shrunk = Shrinker(checker, std::move(failure), limits).Run();
  checker.SetImpatient(was_impatient);
  return shrunk;
}

}  // namespace splitcheck
