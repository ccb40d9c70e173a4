// Turns one program's failing inputs into problems: shrunk, grouped and saved.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <span>

#include "fuzz/campaign/engine.h"
#include "fuzz/campaign/folders.h"
#include "fuzz/campaign/ledger.h"
#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/checker.h"

namespace splitcheck::fuzz {

// One thread at a time.
class Triage {
 public:
  Triage(const Engine& engine, const CampaignConfig& config, Ledger& ledger);

  // Checks the cases as they stand, which their form as inputs does not always allow.
  // Does nothing, and gives false, if the program's inputs are not cases.
  bool Replay(std::span<const SavedCase> regressions);

  // Deals with the artifacts that earlier runs left, or that a merge did.
  Result<void> TakeStored();

  // Deals with one that the engine has just written, as it died with this log.
  Result<void> TakeFresh(const std::filesystem::path& artifact, std::string_view log);

 private:
  Result<void> Take(const std::filesystem::path& artifact, const Death& death, bool is_fresh);
  Result<void> TakeAsInput(Problem problem, const std::string& key, bool is_fresh);
  void SaveAsCase(Problem& problem);
  Checker* StartChecker();

  const Engine& engine_;
  const CampaignConfig& config_;
  Ledger& ledger_;
  const TargetFolder folder_;
  bool tried_to_start_ = false;
  std::unique_ptr<Subject> subject_;
  std::optional<Checker> checker_;
  std::set<std::filesystem::path> kept_;
};

}  // namespace splitcheck::fuzz
