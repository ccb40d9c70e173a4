// One program's part in a campaign.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <vector>

#include "failing_inputs.h"

namespace splitcheck::fuzz {

class TargetRunner {
 public:
  TargetRunner(std::size_t index, const CampaignConfig& config, const Workspace& workspace,
               LiveSummary& summary);

  // Runs the regressions, the artifacts of earlier campaigns, the seeds and the working corpus.
  Result<void> Replay();

  // Drops the inputs that add no coverage, or that fail. Nothing else may run meanwhile.
  Result<void> Compact() { return MergeIntoCorpus({}); }

  // Fuzzes for this long, or until a finding. Several threads may do so at once.
  Result<void> Fuzz(std::chrono::seconds time);

  // Runs the working corpus. A program that was built for coverage writes `profile`.
  Result<void> Profile(const std::filesystem::path& profile);

  const Program& program() const { return fuzzer_.program(); }
  std::size_t findings() const { return failing_.count(); }

 private:
  Result<void> MergeIntoCorpus(std::vector<std::filesystem::path> folders);

  const std::size_t index_;
  const Workspace& workspace_;
  LiveSummary& summary_;
  const LibFuzzer fuzzer_;
  const TargetFolder folder_;
  FailingInputs failing_;
  std::uint64_t longest_input_ = 0;
  // Why the regressions were not run. It is an error only if the inputs turn out to be cases.
  std::optional<Error> adapter_error_;
};

}  // namespace splitcheck::fuzz
