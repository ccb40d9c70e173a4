// One program's part in a campaign.
#pragma once

#include <chrono>
#include <mutex>

#include "fuzz/campaign/triage.h"

namespace splitcheck::fuzz {

class Fuzzing {
 public:
  Fuzzing(std::size_t index, const CampaignConfig& config, const Workspace& workspace,
          Ledger& ledger);

  // Runs the regressions, the seeds, the working corpus and the artifacts of earlier campaigns.
  Result<void> Replay();

  // Drops the inputs that add no coverage, or that fail. Nothing else may run meanwhile.
  Result<void> Compact() { return Absorb({}); }

  // Fuzzes for this long, or until a finding. Several threads may do so at once.
  Result<void> Fuzz(std::chrono::seconds time);

  const Engine& engine() const { return engine_; }
  const TargetFolder& folder() const { return folder_; }

 private:
  Result<void> Absorb(std::vector<std::filesystem::path> others);
  tl::unexpected<Error> Unusable(std::string_view log) const;

  const std::size_t index_;
  const Workspace& workspace_;
  Ledger& ledger_;
  const Engine engine_;
  const TargetFolder folder_;
  std::mutex triage_mutex_;
  Triage triage_;
};

}  // namespace splitcheck::fuzz
