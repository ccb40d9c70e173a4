#include "splitcheck/properties/shrink.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <unordered_map>

#include "properties/search/shrink_steps.h"
#include "splitcheck/properties/stop.h"

namespace splitcheck {
namespace {

// The boldest first.
std::vector<ShrinkStep> AllSteps(const Case& value) {
  const std::size_t size = value.content.size();
  std::vector<ShrinkStep> steps = SettingSteps();
  // Powers of two keep later bytes on the edges of any smaller buffer, and make a binary search.
  const auto add_halvings = [&](auto* step, std::size_t least) {
    for (std::size_t length = std::bit_floor(size); length >= least; length /= 2) {
      steps.emplace_back(std::bind_front(step, length));
    }
  };
  steps.emplace_back(DeleteWholeSplits);
  if (size > kSmallContent) {
    // Most faults are small, and a few halvings show it. A file that must stay large is made
    // uniform before the finer deletions, which leaves few of them that differ.
    add_halvings(DeleteTail, size / 4);
    add_halvings(DeleteHead, size / 4);
    steps.insert(steps.end(), {FlattenByteSets, ShortenEverywhere});
    add_halvings(DeleteTail, 1);
    add_halvings(DeleteHead, 1);
    add_halvings(FlattenChunks, 1);
  }
  add_halvings(DeleteRows, 2);
  steps.insert(steps.end(), {DeleteWholeSizes, DeleteColumn});
  add_halvings(DeleteChunks, 4);
  for (const std::size_t length : {3, 2, 1}) {
    steps.emplace_back(std::bind_front(DeleteChunks, length));
  }
  steps.insert(steps.end(), {FlattenByteSets, ShortenEverywhere, SimplifyBytes, DivideOffset,
                             DeletePairsAndStretches});
  return steps;
}

// Different steps often arrive at the same case, above all in a uniform file.
class TriedCases {
 public:
  // False if it was there already.
  bool Add(Case& value) {
    std::string content = std::exchange(value.content, {});
    std::vector<Case>& alike = by_content_[std::hash<std::string>()(content)];
    const bool is_new = std::ranges::find(alike, value) == alike.end();
    if (is_new) alike.push_back(value);
    value.content = std::move(content);
    return is_new;
  }

 private:
  std::unordered_map<std::size_t, std::vector<Case>> by_content_;  // Stored without the content.
};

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
    const auto queue = [&](Case candidate) {
      if (tried_.Add(candidate)) pending.push_back(std::move(candidate));
      if (pending.size() >= batch_) taken = TakeBestFailing(std::exchange(pending, {}));
      return taken || Done();
    };
    step(current, [&](Case candidate) {
      // Undoing a simpler splitting with a new one would go round in circles.
      const bool may_recut = recut && (candidate.content != current.content ||
                                       candidate.splitting == current.splitting);
      if (!may_recut) return queue(std::move(candidate));
      return queue(candidate) || std::ranges::any_of(Recuts(candidate), [&](const auto& other) {
               candidate.splitting = other;
               return queue(candidate);
             });
    });
    return taken || (!Done() && !pending.empty() && TakeBestFailing(pending));
  }

  bool TakeBestFailing(const std::vector<Case>& candidates) {
    std::optional<Failure> found;
    for (Verdict& verdict : checker_.CheckAll(candidates)) {
      over_ |= verdict.status == Verdict::Status::kBroken;
      for (Failure& failure : verdict.failures) {
        if (found && found->failing.content.size() <= failure.failing.content.size()) continue;
        if (IsSameFault(best_, failure) && failure.failing != best_.failing &&
            (!limits_.accept || limits_.accept(failure))) {
          found = std::move(failure);
        }
      }
    }
    if (!found) return false;
    best_ = std::move(*found);
    over_ |= limits_.enough && limits_.enough(best_);
    return true;
  }

  Checker& checker_;
  const ShrinkLimits& limits_;
  const std::size_t batch_;
  Failure best_;
  TriedCases tried_;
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
