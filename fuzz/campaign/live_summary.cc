#include "live_summary.h"

namespace splitcheck::fuzz {

LiveSummary::LiveSummary(const CampaignConfig& config) : stop_(config.stop) {
  for (const Program& program : config.programs) summary_.targets.push_back({.name = program.name});
}

double LiveSummary::Seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

Summary LiveSummary::Snapshot() const {
  const std::lock_guard lock(mutex_);
  Summary summary = summary_;
  summary.seconds = Seconds();
  summary.interrupted = stop_.stop_requested();
  return summary;
}

void LiveSummary::AddProgress(std::size_t target, const FuzzerStatistics& statistics,
                              double seconds) {
  const std::lock_guard lock(mutex_);
  TargetProgress& progress = summary_.targets[target];
  progress.executions += statistics.executions;
  progress.seconds += seconds;
  if (statistics.inputs != 0) progress.inputs = statistics.inputs;
  if (statistics.edges > progress.edges())
    progress.coverage.push_back({Seconds(), statistics.edges});
}

void LiveSummary::AddCases(std::size_t target, const RunRecord& record) {
  const std::lock_guard lock(mutex_);
  TargetProgress& progress = summary_.targets[target];
  progress.cases += record.cases;
  progress.split_cases += record.split_cases;
  progress.refused_cases += record.refused_cases;
}

bool LiveSummary::CountRepeat(const std::string& key, const std::string& alias) {
  const std::lock_guard lock(mutex_);
  const auto found = finding_by_key_.find(key);
  if (found == finding_by_key_.end()) return false;
  ++summary_.findings[found->second].count;
  if (!alias.empty()) finding_by_key_.emplace(alias, found->second);
  return true;
}

void LiveSummary::Add(CampaignFinding finding, const std::string& key, const std::string& alias) {
  const std::lock_guard lock(mutex_);
  const auto [place, is_new] = finding_by_key_.emplace(key, summary_.findings.size());
  if (!alias.empty()) finding_by_key_.emplace(alias, place->second);
  if (is_new) {
    summary_.findings.push_back(std::move(finding));
  } else {
    ++summary_.findings[place->second].count;
  }
}

void LiveSummary::Remark(std::string text) {
  const std::lock_guard lock(mutex_);
  summary_.remarks.push_back(std::move(text));
}

void LiveSummary::Abort(std::string why) {
  const std::lock_guard lock(mutex_);
  if (!summary_.error) summary_.error = std::move(why);
}

bool LiveSummary::IsOver() const {
  const std::lock_guard lock(mutex_);
  return summary_.error || stop_.stop_requested();
}

}  // namespace splitcheck::fuzz
