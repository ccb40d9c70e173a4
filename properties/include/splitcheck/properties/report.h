// What a run found. The terminal, JSON, JUnit and HTML reports are all drawn from this.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "splitcheck/properties/dialect.h"
#include "splitcheck/properties/failure.h"
#include "splitcheck/properties/known_failures.h"

namespace splitcheck {

struct Finding {
  Failure failure;
  bool flaky = false;  // It did not fail again when it was rerun.
  std::string stage;   // What found it: a search stage, "regression" or "file".
  std::uint64_t cases_before = 0;
  double seconds_before = 0;
  std::filesystem::path case_path;  // Empty if it is not saved.
  std::string replay_command;       // Filled in by whoever knows how the subject was named.
};

struct KnownMatches {
  KnownFailures::Rule rule;
  std::uint64_t matches = 0;
};

// Part `index` (from 1) of `count`.
struct Shard {
  std::uint64_t index = 1;
  std::uint64_t count = 1;
};

enum class RunVerdict { kPass, kFail, kBroken, kUntested };

struct Report {
  std::string subject;
  Dialect dialect;
  std::uint64_t seed = 0;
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

  RunVerdict verdict() const {
    if (broken) return RunVerdict::kBroken;
    if (!findings.empty()) return RunVerdict::kFail;
    std::uint64_t answered = cases;
    for (const auto& [reason, count] : refusals) answered -= count;
    return (replayed ? answered : split_cases) == 0 ? RunVerdict::kUntested : RunVerdict::kPass;
  }
};

}  // namespace splitcheck
