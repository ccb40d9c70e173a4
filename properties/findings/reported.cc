#include "splitcheck/properties/reported.h"

#include <algorithm>
#include <tuple>

namespace splitcheck {
namespace {

std::size_t SizeOf(const Failure& failure) { return failure.failing.content.size(); }

auto RankOf(const Finding& finding) {
  return std::tuple(!finding.has_case, finding.flaky, SizeOf(finding.failure));
}

}  // namespace

std::string CauseKey(const Failure& failure) {
  // The case at hand is only the one that happened to be running.
  if (!failure.needs_earlier_requests) return Signature(failure);
  const bool has_gist = failure.kind == FailureKind::kError;
  return (has_gist ? Symptom(failure) : std::string(Name(failure.kind))) + " after other requests";
}

bool Reported::Covers(const Failure& failure) const {
  const auto kept = std::ranges::find(findings_, CauseKey(failure), &Finding::cause_key);
  if (kept == findings_.end()) return false;
  return failure.needs_earlier_requests ||
         (kept->has_case && !kept->flaky && SizeOf(kept->failure) <= 2 * SizeOf(failure) + 16);
}

bool Reported::IsTriggeredBy(const Case& test_case) const {
  return std::ranges::any_of(
      findings_, [&](const Finding& finding) { return finding.failure.failing == test_case; });
}

void Reported::Add(Finding finding, const std::function<void(Finding&)>& save) {
  const auto kept = std::ranges::find(findings_, finding.cause_key, &Finding::cause_key);
  if (kept != findings_.end() && RankOf(*kept) <= RankOf(finding)) return;
  if (save) save(finding);
  (kept != findings_.end() ? *kept : findings_.emplace_back()) = std::move(finding);
}

void Reported::Sort() { std::ranges::stable_sort(findings_, {}, RankOf); }

}  // namespace splitcheck
