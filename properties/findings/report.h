// What a run found. The terminal, JSON, JUnit and HTML reports are all drawn from this.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "splitcheck/properties/failure.h"
#include "splitcheck/properties/format.h"
#include "splitcheck/properties/known_failures.h"

namespace splitcheck {

struct Finding {
  Failure failure;
  bool flaky = false;    // It did not fail again when it was rerun.
  std::string stage;     // What found it: a search stage, "regression" or "file".
  std::string origin;    // For a user's own file, a sentence on how that file fails.
  bool has_case = true;  // False: no part of that file fails on its own, so `failure` has no bytes.
  std::uint64_t cases_before = 0;
  double seconds_before = 0;
  std::filesystem::path case_path;  // Empty if it is not saved.
  std::string replay_command;       // Filled in by whoever knows how the subject was named.
  bool repeated = false;            // It was rerun, and failed again.
};

struct KnownMatches {
  KnownFailures::Rule rule;
  std::uint64_t matches = 0;
};

enum class RunVerdict { kPass, kFail, kBroken, kUntested };

struct Report {
  std::string subject;
  std::string format;                 // As in Case::format.
  std::optional<Dialect> dialect;     // For text.
  std::optional<std::uint64_t> seed;  // None if no one seed repeats the run.
  Shard shard;
  double seconds = 0;

  std::uint64_t cases = 0;  // Passed, failed or refused.
  std::uint64_t split_reads = 0;
  std::uint64_t split_cases = 0;       // Those that were read as several splits.
  std::uint64_t unverified_cases = 0;  // Those of them where the engine hid its splits.
  std::uint64_t skipped = 0;           // Saved cases that the subject cannot take.
  std::map<std::string, std::uint64_t> cases_by_stage;
  std::map<std::string, std::uint64_t> refusals;  // By reason; a few at most.

  std::vector<Finding> findings;
  std::vector<KnownMatches> known;  // One for each rule, also those that never matched.
  std::optional<std::string> broken;
  bool interrupted = false;
  bool replayed = false;  // The cases were given, so one that is not split still counts as a test.

  std::uint64_t answered() const {
    std::uint64_t count = cases;
    for (const auto& [reason, refused] : refusals) count -= refused;
    return count;
  }

  RunVerdict verdict() const {
    if (broken) return RunVerdict::kBroken;
    if (!findings.empty()) return RunVerdict::kFail;
    return (replayed ? answered() : split_cases) == 0 ? RunVerdict::kUntested : RunVerdict::kPass;
  }
};

}  // namespace splitcheck
