#include "splitcheck/properties/tally.h"

#include <algorithm>

namespace splitcheck {

Report StartReport(const KnownFailures& known) {
  Report report;
  for (const KnownFailures::Rule& rule : known.rules()) report.known.push_back({rule});
  return report;
}

void Tally(const Verdict& verdict, RegressionOutcome::Status fared, std::uint64_t file_size,
           const std::string& stage, Report& report) {
  constexpr std::size_t kMostReasons = 8;
  constexpr std::size_t kLongestReason = 200;
  report.slow_answers += verdict.slow_answers;
  if (verdict.status == Verdict::Status::kBroken) report.broken = verdict.message;
  const bool cut_short =
      verdict.status == Verdict::Status::kBroken || verdict.status == Verdict::Status::kSkipped;
  const bool failed = fared == RegressionOutcome::Status::kFailed;
  if (cut_short && !failed) return;

  const bool refused = verdict.status == Verdict::Status::kRefused;
  const bool waived = fared == RegressionOutcome::Status::kKnown;
  ++report.cases;
  ++report.cases_by_stage[stage];
  report.split_reads += verdict.split_reads;
  report.split_cases += verdict.split ? 1 : 0;
  report.unverified_cases += verdict.unverified ? 1 : 0;
  report.waived_cases += waived ? 1 : 0;
  StageOutcome& of_stage = report.stages[stage];
  of_stage.failed_cases += failed ? 1 : 0;
  if (verdict.split && !refused && !waived) {
    ++report.judged_cases;
    ++of_stage.judged_cases;
    report.largest_file = std::max(report.largest_file, file_size);
  }
  if (refused) {
    const std::string reason = verdict.message.substr(0, kLongestReason);
    const bool fits = report.refusals.size() < kMostReasons || report.refusals.contains(reason);
    ++report.refusals[fits ? reason : "other reasons"];
  }
}

}  // namespace splitcheck
