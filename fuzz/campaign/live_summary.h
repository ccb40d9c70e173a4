// The summary of a running campaign, which all of its threads write to.
#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <stop_token>
#include <string>

#include "fuzzer_log.h"
#include "run_record.h"
#include "splitcheck/fuzz/campaign.h"

namespace splitcheck::fuzz {

class LiveSummary {
 public:
  explicit LiveSummary(const CampaignConfig& config);

  double Seconds() const;
  Summary Snapshot() const;

  // `statistics.executions` and `seconds` are those since the last call for this run.
  void AddProgress(std::size_t target, const FuzzerStatistics& statistics, double seconds);
  void AddCases(std::size_t target, const RunRecord& record);

  // Failures with one `key` are one finding. An `alias` becomes a second key for it.
  // Counts one more hit of the finding, and gives false if there is none yet.
  bool CountRepeat(const std::string& key, const std::string& alias = {});
  void Add(CampaignFinding finding, const std::string& key, const std::string& alias = {});

  void Remark(std::string text);

  // Ends the campaign with an error.
  void Abort(std::string why);
  bool IsOver() const;

 private:
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const std::stop_token stop_;
  mutable std::mutex mutex_;
  Summary summary_;
  std::map<std::string, std::size_t> finding_by_key_;
};

}  // namespace splitcheck::fuzz
