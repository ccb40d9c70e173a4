#include "splitcheck/properties/tally.h"

namespace splitcheck {

Report StartReport(const KnownFailures& known) {
  Report report;
  for (const KnownFailures::Rule& rule : known.rules()) report.known.push_back({rule});
  return report;
}

void Tally(std::span<const Verdict> verdicts, const std::string& stage, Report& report) {
  constexpr std::size_t kMostReasons = 8;
  constexpr std::size_t kLongestReason = 200;
  const std::uint64_t before = report.cases;
  for (const Verdict& verdict : verdicts) {
    if (verdict.status == Verdict::Status::kBroken) report.broken = verdict.message;
    if (verdict.status == Verdict::Status::kBroken || verdict.status == Verdict::Status::kSkipped) {
      continue;
    }
    ++report.cases;
    report.split_reads += verdict.split_reads;
    report.split_cases += verdict.split ? 1 : 0;
    report.judged_cases += verdict.split && verdict.status != Verdict::Status::kRefused ? 1 : 0;
    report.unverified_cases += verdict.unverified ? 1 : 0;
    if (verdict.status == Verdict::Status::kRefused) {
      const std::string reason = verdict.message.substr(0, kLongestReason);
      const bool fits = report.refusals.size() < kMostReasons || report.refusals.contains(reason);
      ++report.refusals[fits ? reason : "other reasons"];
    }
  }
  if (report.cases != before) report.cases_by_stage[stage] += report.cases - before;
}

bool CountIfKnown(const KnownFailures& known, const Failure& failure, Report& report) {
  const std::optional<std::size_t> rule = known.Match(failure);
  if (rule) ++report.known[*rule].matches;
  return rule.has_value();
}

}  // namespace splitcheck
