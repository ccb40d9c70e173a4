// The summary of a running campaign, which all of its threads write to.
#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>

#include "fuzz/campaign/engine_log.h"
#include "splitcheck/fuzz/campaign.h"

namespace splitcheck::fuzz {

class Ledger {
 public:
  explicit Ledger(const std::vector<Program>& programs);

  double Seconds() const;
  Summary Snapshot() const;

  // `status.executions` and `seconds` are those since the last call for this run.
  void Progress(std::size_t target, const EngineStatus& status, double seconds);

  // Counts one more of the problem that goes by `key`, if there is one, and lets `alias` name it.
  bool CountAgain(const std::string& key, const std::string& alias = {});
  void Add(Problem problem, const std::string& key, const std::string& alias = {});

  void Remark(std::string text);

  // Ends the campaign.
  void Abort(std::string why);
  bool Over() const;

 private:
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  mutable std::mutex mutex_;
  Summary summary_;
  std::map<std::string, std::size_t> problem_by_key_;
};

}  // namespace splitcheck::fuzz
