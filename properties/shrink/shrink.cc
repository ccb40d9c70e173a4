#include "splitcheck/properties/shrink.h"

#include <algorithm>
#include <unordered_map>

#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/splitting.h"
#include "steps.h"

namespace splitcheck {
namespace {

// The boldest first.
std::vector<ShrinkStep> AllSteps(Format& format, const Case& test_case) {
  std::vector<ShrinkStep> steps = SettingSteps(format);
  std::ranges::move(format.ShrinkSteps(test_case), std::back_inserter(steps));
  return steps;
}

// Different steps often arrive at the same case, above all in a uniform file.
class TriedCases {
 public:
  // False if it was there already.
  bool Add(Case& test_case) {
    std::string content = std::exchange(test_case.content, {});
    HeldTo held_to = std::exchange(test_case.held_to, {});
    Structure structure = std::exchange(test_case.structure, {});
    std::vector<Case>& alike = by_content_[std::hash<std::string>()(content)];
    const bool is_new = std::ranges::find(alike, test_case) == alike.end();
    if (is_new) alike.push_back(test_case);
    test_case.content = std::move(content);
    test_case.held_to = std::move(held_to);
    test_case.structure = std::move(structure);
    return is_new;
  }

 private:
  std::unordered_map<std::size_t, std::vector<Case>> by_content_;  // Without their bulky parts.
};

// The records that came, less those that should have.
struct Surplus {
  std::ptrdiff_t empty = 0;
  std::ptrdiff_t others = 0;

  explicit Surplus(const Failure& failure) {
    for (const std::string& record : failure.expected) --(record.empty() ? empty : others);
    for (const SplitRecords& split : failure.actual) {
      for (const std::string& record : split.records) ++(record.empty() ? empty : others);
    }
  }

  bool is_only_empty() const { return empty > 0 && others == 0; }
};

bool IsSameFault(const Failure& was, const Failure& now) {
  if (Symptom(was) == Symptom(now)) return true;
  if (now.oracle != was.oracle || std::min(now.kind, was.kind) <= FailureKind::kError) return false;
  // A read from the wrong offset gives whatever lies there.
  if (was.oracle == Oracle::kHole) return true;
  const Surplus surplus(was);
  // An extra empty record counts as a duplicate wherever the file has one of its own.
  if (surplus.is_only_empty() && Surplus(now).is_only_empty()) return true;
  // "Altered" with a wrong count is a mixture of the plainer kinds, and may become one of them.
  return was.kind == FailureKind::kAltered && surplus.empty + surplus.others != 0;
}

class Shrinker {
 public:
  Shrinker(Checker& checker, Failure failure, const ShrinkLimits& limits)
      : checker_(checker),
        limits_(limits),
        widest_batch_(std::max<std::size_t>(checker.subject().capabilities().batch / 2, 1)),
        best_(std::move(failure)) {}

  Failure Run() && {
    // Options go first and with new cuts, since they decide whether this failure is a new one.
    for (const ShrinkStep& step : SettingSteps(checker_.format())) Exhaust(step, /*recut=*/true);
    tries_since_gain_ = 0;
    for (bool progress = true; progress && !Done();) {
      progress = Round(/*recut=*/false) || Round(/*recut=*/true);
    }
    return std::move(best_);
  }

 private:
  bool Done() const {
    // A file that has stayed large for so long needs its size, and each further try of it is slow.
    constexpr std::size_t kPatience = 400;
    const bool stalled =
        best_.failing.content.size() > kLargeContent && tries_since_gain_ > kPatience;
    return over_ || stalled || limits_.stop.stop_requested() ||
           std::chrono::steady_clock::now() >= limits_.deadline;
  }

  bool Round(bool recut) {
    if (recut && Recuts(best_.failing).empty()) return false;
    bool progress = false;
    for (const ShrinkStep& step : AllSteps(checker_.format(), best_.failing))
      progress |= Exhaust(step, recut);
    return progress;
  }

  bool Exhaust(const ShrinkStep& step, bool recut) {
    bool progress = false;
    while (!Done() && TakeOne(step, recut)) progress = true;
    return progress;
  }

  // Other splittings under which a candidate may still fail: all of them, if it is small enough.
  std::vector<Splitting> Recuts(const Case& candidate) const {
    constexpr std::uint64_t kEveryCutUpTo = 400;
    if (best_.failing.splitting == Splitting(Cuts{}) || candidate.hole ||
        candidate.overshoot != 0 || candidate.content.size() > kEveryCutUpTo) {
      return {};
    }
    const std::uint64_t size = StoredFile(candidate).size();
    if (size > kEveryCutUpTo) return {};
    return DriverOf(checker_.subject().capabilities().drive)
        .Alternatives(candidate.splitting, size);
  }

  // Cuts in a compressed file cannot follow the content, but may keep their distance from its end.
  static std::optional<Case> WithCutsFromTheEnd(const Case& current, const Case& candidate) {
    if (candidate.codec() == Codec::kNone || !InfoOf(candidate.codec()).splits) return {};
    Case moved = candidate;
    auto* cuts = std::get_if<Cuts>(&moved.splitting);
    if (cuts == nullptr || cuts->at.empty()) return {};
    const std::uint64_t was = StoredFile(current).size();
    const std::uint64_t lost = was - std::min(was, StoredFile(candidate).size());
    std::erase_if(cuts->at, [&](std::uint64_t cut) { return cut <= lost; });
    for (std::uint64_t& cut : cuts->at) cut -= lost;
    return moved;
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
      if (queue(candidate)) return true;
      if (std::optional<Case> moved = WithCutsFromTheEnd(current, candidate)) {
        if (queue(std::move(*moved))) return true;
      }
      return may_recut && std::ranges::any_of(Recuts(candidate), [&](const Splitting& other) {
               candidate.splitting = other;
               return queue(candidate);
             });
    });
    return taken || (!Done() && !pending.empty() && TakeBestFailing(pending));
  }

  bool TakeBestFailing(const std::vector<Case>& candidates) {
    std::optional<Failure> found;
    std::vector<Verdict> verdicts = checker_.CheckAll(candidates);
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
      if (limits_.on_verdict) limits_.on_verdict(verdicts[i]);
      // A partition that was pieced together from other ranges must fail on its own as well.
      if (!found && IsEvery(candidates[i].splitting) && !verdicts[i].failures.empty()) {
        verdicts[i] = checker_.Check(verdicts[i].failures.back().failing);
        if (limits_.on_verdict) limits_.on_verdict(verdicts[i]);
      }
      over_ |= verdicts[i].status == Verdict::Status::kBroken;
      for (Failure& failure : verdicts[i].failures) {
        if (found && found->failing.content.size() <= failure.failing.content.size()) continue;
        if (IsSameFault(best_, failure) && failure.failing != best_.failing &&
            (!limits_.accept || limits_.accept(failure))) {
          found = std::move(failure);
        }
      }
    }
    batch_ = std::clamp<std::size_t>(found ? batch_ / 4 : batch_ * 2, 1, widest_batch_);
    if (verdicts.front().status != Verdict::Status::kSkipped) ++tries_since_gain_;
    if (!found) return false;
    if (found->failing.content.size() < size_at_gain_ - size_at_gain_ / 32) {
      size_at_gain_ = found->failing.content.size();
      tries_since_gain_ = 0;
    }
    best_ = std::move(*found);
    over_ |= limits_.enough && limits_.enough(best_);
    return true;
  }

  Checker& checker_;
  const ShrinkLimits& limits_;
  const std::size_t widest_batch_;
  // Narrow while most candidates are taken, since the rest of a batch is then wasted.
  std::size_t batch_ = 1;
  Failure best_;
  TriedCases tried_;
  std::size_t size_at_gain_ = best_.failing.content.size();
  std::size_t tries_since_gain_ = 0;
  bool over_ = false;
};

}  // namespace

Failure Shrink(Checker& checker, Failure failure, const ShrinkLimits& limits) {
  const bool was_impatient = checker.impatient();
  checker.SetImpatient(true);
  Failure shrunk = Shrinker(checker, std::move(failure), limits).Run();
  checker.SetImpatient(was_impatient);
  return shrunk;
}

}  // namespace splitcheck
