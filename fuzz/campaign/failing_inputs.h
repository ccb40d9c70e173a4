// Turns one program's failing inputs into findings: shrunk, grouped and saved.
#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>

#include "folders.h"
#include "libfuzzer.h"
#include "live_summary.h"
#include "splitcheck/fuzz/case_bytes.h"
#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/report.h"

namespace splitcheck::fuzz {

// Every failure that it is given becomes a finding or a repeat of one, also when it gives an error
// or the campaign is stopping.
class FailingInputs {
 public:
  FailingInputs(const LibFuzzer& fuzzer, const CampaignConfig& config, LiveSummary& summary);

  // Starts the program as an adapter, which is how cases are checked and shrunk. An error if its
  // inputs are not cases; they are then minimised as bytes. Call it before all else.
  Result<void> StartAdapter();

  // Checks the cases as they stand, since a fuzzer's input cannot express every case.
  Result<void> CheckRegressions(std::span<const SavedCase> regressions);

  // Runs the artifacts of earlier campaigns again.
  Result<void> RecheckArtifacts();

  // Several threads may call these at once. `log` is that of the run in which `inputs` failed.
  Result<void> ReportRun(const FuzzerRun& run);
  Result<void> ReportInputs(std::span<const std::string> inputs, const std::string& log,
                            bool log_is_shared);

  // How many findings hold an input of this program.
  std::size_t count() const { return count_; }

 private:
  struct Artifact {
    std::filesystem::path path;
    std::string input;
    LoggedFailure failure;
    bool is_confirmed = false;  // It has failed when run alone.
  };

  Result<std::filesystem::path> Save(const std::string& input) const;
  Result<void> Report(Artifact artifact);
  // Gives false, and does nothing, if the case passes through the adapter.
  bool ReportAsCase(const Artifact& artifact);
  Result<void> ReportAsBytes(Artifact artifact);
  void AddCaseFinding(CampaignFinding finding, const std::string& key, const std::string& alias);

  std::string KeyOf(const Artifact& artifact) const;
  CampaignFinding FindingOf(const Artifact& artifact) const;
  CampaignFinding FindingOf(Finding found) const;

  const LibFuzzer& fuzzer_;
  const CampaignConfig& config_;
  LiveSummary& summary_;
  const TargetFolder folder_;
  std::atomic<std::size_t> count_ = 0;

  std::recursive_mutex mutex_;
  std::unique_ptr<Subject> adapter_;
  std::unique_ptr<InputChecker> checker_;
  std::set<std::filesystem::path> reported_;  // The inputs that findings name.
};

}  // namespace splitcheck::fuzz
