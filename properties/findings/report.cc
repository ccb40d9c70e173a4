#include "splitcheck/properties/report.h"

#include <fmt/core.h>

namespace splitcheck {
namespace {

std::optional<std::string> WhyUntested(const Report& report) {
  if (report.untested) return report.untested;
  if (report.cases == 0) return "The reader ran no case.";
  if (report.answered() == 0) return "The reader refused every case.";
  if (report.replayed || report.judged_cases * 10 >= report.cases) return std::nullopt;
  if (report.split_cases == 0 && report.waived_cases == 0) {
    return "The reader never read a file as several splits.";
  }
  const std::uint64_t refused = report.cases - report.answered();
  return fmt::format(
      "Under a tenth of the cases had a split read judged: {} of {}. The reader refused {}, known "
      "failures covered {}, and the rest were read as one split.",
      report.judged_cases, report.cases, refused, report.waived_cases);
}

}  // namespace

std::uint64_t Report::answered() const {
  std::uint64_t count = cases;
  for (const auto& [reason, refused] : refusals) count -= refused;
  return count;
}

RunVerdict Report::verdict() const {
  if (broken) return RunVerdict::kBroken;
  if (!findings.empty()) return RunVerdict::kFail;
  if (interrupted || incomplete) return RunVerdict::kIncomplete;
  return WhyUntested(*this) ? RunVerdict::kUntested : RunVerdict::kPass;
}

std::string Report::WhyInconclusive() const {
  if (verdict() == RunVerdict::kIncomplete) return incomplete.value_or("The run was interrupted.");
  return verdict() == RunVerdict::kUntested ? WhyUntested(*this).value_or("") : "";
}

}  // namespace splitcheck
