#include "fuzz/campaign/ledger.h"

#include "splitcheck/properties/stop.h"

namespace splitcheck::fuzz {

Ledger::Ledger(const std::vector<Program>& programs) {
  for (const Program& program : programs) summary_.targets.push_back({.name = program.name});
}

double Ledger::Seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

Summary Ledger::Snapshot() const {
  const std::lock_guard lock(mutex_);
  Summary summary = summary_;
  summary.seconds = Seconds();
  summary.interrupted = StopRequested();
  return summary;
}

void Ledger::Progress(std::size_t target, const EngineStatus& status, double seconds) {
  const std::lock_guard lock(mutex_);
  TargetProgress& progress = summary_.targets[target];
  progress.executions += status.executions;
  progress.seconds += seconds;
  if (status.inputs != 0) progress.inputs = status.inputs;
  if (status.edges > progress.edges()) progress.coverage.push_back({Seconds(), status.edges});
}

bool Ledger::CountAgain(const std::string& key, const std::string& alias) {
  const std::lock_guard lock(mutex_);
  const auto found = problem_by_key_.find(key);
  if (found == problem_by_key_.end()) return false;
  ++summary_.problems[found->second].count;
  if (!alias.empty()) problem_by_key_.emplace(alias, found->second);
  return true;
}

void Ledger::Add(Problem problem, const std::string& key, const std::string& alias) {
  const std::lock_guard lock(mutex_);
  const auto [place, is_new] = problem_by_key_.emplace(key, summary_.problems.size());
  if (!alias.empty()) problem_by_key_.emplace(alias, place->second);
  if (is_new) {
    summary_.problems.push_back(std::move(problem));
  } else {
    ++summary_.problems[place->second].count;
  }
}

void Ledger::Remark(std::string text) {
  const std::lock_guard lock(mutex_);
  summary_.remarks.push_back(std::move(text));
}

void Ledger::Abort(std::string why) {
  const std::lock_guard lock(mutex_);
  if (!summary_.error) summary_.error = std::move(why);
}

bool Ledger::Over() const {
  const std::lock_guard lock(mutex_);
  return summary_.error || StopRequested();
}

}  // namespace splitcheck::fuzz
