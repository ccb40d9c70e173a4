#include "splitcheck/properties/reported.h"

#include <algorithm>
#include <tuple>

#include "splitcheck/properties/shrink_steps.h"
#include "splitcheck/properties/trigger.h"

namespace splitcheck {
namespace {

// Past this, a cause gains only symptoms of a new kind.
constexpr std::size_t kManySymptoms = 6;

std::size_t SizeOf(const Failure& failure) { return failure.failing.content.size(); }

std::ptrdiff_t UnusualOptions(const Case& test_case) {
  return std::ranges::distance(test_case.options) + std::ranges::distance(test_case.settings) +
         (test_case.handoff ? 1 : 0) + (test_case.read_sizes.empty() ? 0 : 1) +
         (test_case.overshoot != 0 ? 1 : 0) + (test_case.hole ? 1 : 0);
}

auto RankOf(const Finding& finding) {
  const Failure& failure = finding.failure;
  return std::tuple(!finding.has_case, finding.flaky, failure.kind <= FailureKind::kError,
                    UnusualOptions(failure.failing), SizeOf(failure), finding.trigger.empty());
}

// Within a cause, the example to show should also be one that can be read.
auto RankInCause(const Finding& finding) {
  return std::tuple(!finding.has_case, finding.flaky, finding.failure.kind <= FailureKind::kError,
                    finding.trigger.empty(), SizeOf(finding.failure) > kLargeContent,
                    RankOf(finding));
}

std::vector<Finding> FindingsOf(Finding cause) {
  std::vector<Finding> all = std::exchange(cause.symptoms, {});
  all.push_back(std::move(cause));
  return all;
}

// The best example, with the rest as its symptoms.
Finding AsOneCause(std::vector<Finding> all, const std::string& key) {
  for (Finding& one : all) one.cause_key = key;
  std::ranges::stable_sort(all, {}, RankInCause);
  Finding cause = std::move(all.front());
  all.erase(all.begin());
  cause.symptoms = std::move(all);
  return cause;
}

}  // namespace

std::string CauseKey(const Failure& failure) {
  // The case at hand is only the one that happened to be running.
  if (failure.needs_earlier_requests) return std::string(Name(failure.kind)) + " after others";
  return Signature(failure);
}

bool ComesBefore(const Finding& one, const Finding& other) { return RankOf(one) < RankOf(other); }

bool Reported::Explains(const Failure& failure) const {
  return !triggers_.empty() && symptoms_.contains(Symptom(failure)) &&
         std::ranges::any_of(triggers_, [&](const CauseTrigger& trigger) {
           return trigger.conditions.Match(failure);
         });
}

bool Reported::Covers(const Failure& failure) const {
  const auto kept = std::ranges::find(findings_, CauseKey(failure), &Finding::cause_key);
  if (kept == findings_.end()) return Explains(failure);
  return failure.needs_earlier_requests ||
         (kept->has_case && !kept->flaky && SizeOf(kept->failure) <= 2 * SizeOf(failure) + 16);
}

bool Reported::IsTriggeredBy(const Case& test_case) const {
  return std::ranges::any_of(triggers_, [&](const CauseTrigger& trigger) {
    return trigger.kind == FailureKind::kHang && trigger.oracle == Oracle::kModel &&
           trigger.conditions.Match({test_case, trigger.kind, trigger.oracle});
  });
}

// Either the cause takes any character, and this is one whose loss spoils the records in another
// way; or it needs much the same, and does the same harm. "Altered" is a mixture, and so is like
// any wrong records.
bool Reported::IsVariant(const Finding& finding, const Finding& cause) const {
  const FailureKind kind = finding.failure.kind;
  const auto is_met = [&](const CauseTrigger& trigger) {
    if (trigger.cause_key != cause.cause_key || std::min(kind, trigger.kind) <= FailureKind::kError)
      return false;
    Failure relabelled = finding.failure;
    relabelled.kind = trigger.kind;
    return trigger.conditions.Match(relabelled);
  };
  if (NeedsAnyCharacter(cause.cause_key) && std::ranges::any_of(triggers_, is_met)) return true;

  const auto [lesser, greater] = std::minmax(kind, cause.failure.kind);
  const auto same_kind = [&](const Finding& other) { return other.failure.kind == kind; };
  const bool same_harm = same_kind(cause) || std::ranges::any_of(cause.symptoms, same_kind) ||
                         (lesser > FailureKind::kError && greater == FailureKind::kAltered);
  return same_harm && (IsVariantOf(finding.cause_key, cause.cause_key) ||
                       IsVariantOf(cause.cause_key, finding.cause_key));
}

// A variant of a cause goes with it. What could not be examined goes with
// a cause that has the same symptom and options, or, if it is still too large to tell, the same
// symptom.
Finding* Reported::CauseOf(const Finding& finding) {
  const auto alias = aliases_.find(finding.cause_key);
  const auto same = std::ranges::find(
      findings_, alias != aliases_.end() ? alias->second : finding.cause_key, &Finding::cause_key);
  if (same != findings_.end()) return &*same;
  for (Finding& cause : findings_) {
    if (!finding.trigger.empty() && IsVariant(finding, cause)) return &cause;
  }
  const auto is_like = [&](const Finding& other) {
    if (finding.failure.needs_earlier_requests || other.failure.needs_earlier_requests ||
        (!finding.trigger.empty() && !other.trigger.empty())) {
      return false;
    }
    const Failure& unexamined = (finding.trigger.empty() ? finding : other).failure;
    const auto key = SizeOf(unexamined) > kLargeContent ? Symptom : Signature;
    return key(other.failure) == key(finding.failure);
  };
  for (Finding& cause : findings_) {
    if (is_like(cause) || (finding.trigger.empty() && std::ranges::any_of(cause.symptoms, is_like)))
      return &cause;
  }
  return nullptr;
}

std::size_t Reported::Add(Finding finding, std::optional<Conditions> trigger,
                          const std::function<void(Finding&)>& save) {
  Finding* cause = CauseOf(finding);
  // The cause keeps the key that needs the least, so that shards agree on it.
  if (cause != nullptr && cause->cause_key != finding.cause_key) {
    const bool is_plainer =
        !finding.trigger.empty() &&
        (cause->trigger.empty() || IsVariantOf(cause->cause_key, finding.cause_key));
    const std::string kept = is_plainer ? finding.cause_key : cause->cause_key;
    for (auto& [alias, target] : aliases_) {
      if (target == cause->cause_key) target = kept;
    }
    if (!finding.trigger.empty()) aliases_[finding.cause_key] = kept;
    if (!cause->trigger.empty()) aliases_[cause->cause_key] = kept;
    finding.cause_key = kept;
  }
  const std::string key = finding.cause_key;
  const std::string symptom = Symptom(finding.failure);
  if (trigger) {
    triggers_.push_back({key, finding.failure.kind, finding.failure.oracle, std::move(*trigger)});
    symptoms_.insert(symptom);
  }
  const std::size_t triggers = std::ranges::count(triggers_, key, &CauseTrigger::cause_key);

  std::vector<Finding> all;
  if (cause != nullptr) {
    all = FindingsOf(std::move(*cause));
  } else {
    cause = &findings_.emplace_back();
  }
  // One finding stands for another of its symptom if their triggers are the same, or, where one of
  // them has none, their options.
  const bool is_full = all.size() > kManySymptoms;
  Finding* rival = nullptr;
  for (Finding& other : all) {
    const bool alike = finding.trigger.empty() || other.trigger.empty()
                           ? Signature(other.failure) == Signature(finding.failure)
                           : other.trigger == finding.trigger;
    if (Symptom(other.failure) == symptom && (alike || (is_full && rival == nullptr)))
      rival = &other;
  }
  if (rival == nullptr || RankInCause(finding) < RankInCause(*rival)) {
    if (rival != nullptr) {
      finding.cases_before = std::min(finding.cases_before, rival->cases_before);
      finding.seconds_before = std::min(finding.seconds_before, rival->seconds_before);
    }
    if (save) save(finding);
    (rival != nullptr ? *rival : all.emplace_back()) = std::move(finding);
  }

  *cause = AsOneCause(std::move(all), key);
  return triggers;
}

// Two causes may have come to be alike only through their later findings.
void Reported::Finish() {
  std::ranges::stable_sort(findings_, ComesBefore);
  for (auto cause = findings_.begin(); cause != findings_.end(); ++cause) {
    for (auto later = cause + 1; later != findings_.end();) {
      if (cause->trigger.empty() || later->trigger.empty() ||
          !(IsVariant(*later, *cause) || IsVariant(*cause, *later))) {
        ++later;
        continue;
      }
      const bool is_plainer = IsVariantOf(cause->cause_key, later->cause_key);
      const std::string key = (is_plainer ? later : cause)->cause_key;
      std::vector<Finding> all = FindingsOf(std::move(*cause));
      std::ranges::move(FindingsOf(std::move(*later)), std::back_inserter(all));
      *cause = AsOneCause(std::move(all), key);
      later = findings_.erase(later);
    }
  }
  std::ranges::stable_sort(findings_, ComesBefore);
}

}  // namespace splitcheck
