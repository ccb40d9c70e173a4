// What a run found, and what it tested. The terminal, JSON, JUnit and HTML reports are all drawn
// from this.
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
  std::string stage;     // What found it: a search stage, "regression", "probe" or "file".
  std::string origin;    // For a user's own file, a sentence on how that file fails.
  bool has_case = true;  // False: no part of that file fails on its own, so `failure` has no bytes.
  std::uint64_t cases_before = 0;
  double seconds_before = 0;
  std::filesystem::path case_path;  // Empty if it is not saved.
  std::string replay_command;       // Filled in by whoever knows how the subject was named.
  bool repeated = false;            // It was rerun, and failed again.
  // It holds bytes of a real file. No report may show its content, its records or its message.
  bool is_private = false;
  std::string trigger;            // A sentence on what brings it about. Empty if that is unknown.
  std::string cause_key;          // Equal for the findings of one cause, also across shards.
  std::vector<Finding> symptoms;  // The other findings of its cause. They have none of their own.
};

struct KnownMatches {
  KnownFailures::Rule rule;
  std::uint64_t matches = 0;
};

// What became of one saved case.
struct RegressionOutcome {
  enum class Status { kPassed, kFailed, kKnown, kRefused, kSkipped };

  std::filesystem::path path;
  Status status = Status::kPassed;
  // kKnown: the rule's name. kFailed: the failure's kind. kRefused and kSkipped: why.
  std::string detail;
};

// A stage's count of cases is in Report::cases_by_stage.
struct StageOutcome {
  std::uint64_t judged_cases = 0;
  std::uint64_t failed_cases = 0;  // Apart from those that known failures cover.
};

enum class RunVerdict {
  kPass,
  kFail,
  kBroken,
  kUntested,    // It tested next to nothing.
  kIncomplete,  // It was interrupted, or did not finish what it was asked to prove.
};

struct Report {
  std::string subject;
  std::string format;                 // As in Case::format.
  std::optional<Dialect> dialect;     // For text.
  std::optional<std::uint64_t> seed;  // None if no one seed repeats the run.
  Shard shard;
  // What decides the search, apart from the seed and the shard, such as {"exhaustive", "4"}. The
  // shards of one run have the same. Empty if the run was no search, or its reader never started.
  std::map<std::string, std::string> configuration;
  double seconds = 0;

  std::uint64_t cases = 0;  // Passed, failed or refused.
  std::uint64_t split_reads = 0;
  std::uint64_t split_cases = 0;       // Those that were read as several splits.
  std::uint64_t unverified_cases = 0;  // Those of them where the engine hid its splits.
  std::uint64_t judged_cases = 0;      // Those of them that were neither refused nor waived.
  std::uint64_t waived_cases = 0;      // They failed, but only in ways that known failures cover.
  std::uint64_t slow_answers = 0;      // Requests that timed out, and were answered on a retry.
  std::uint64_t skipped = 0;           // Saved cases that the subject cannot take.
  std::uint64_t largest_file = 0;      // In bytes, decoded, among the judged cases.
  // This shard's part of the strings of up to this many tokens was checked under every partition.
  std::optional<std::uint64_t> covered_length;
  std::vector<std::string> not_searched;  // Sentences: what was left out, and how to bring it in.
  std::map<std::string, std::uint64_t> cases_by_stage;
  std::map<std::string, StageOutcome> stages;
  std::vector<RegressionOutcome> regressions;     // In the order given, the skipped ones too.
  std::map<std::string, std::uint64_t> refusals;  // By reason; a few at most.

  std::vector<Finding> findings;    // One for each cause.
  std::vector<KnownMatches> known;  // One for each rule, also those that never matched.
  // Each of these is a sentence that says why.
  std::optional<std::string> broken;
  std::optional<std::string> untested;    // For a reason that the counts do not show.
  std::optional<std::string> incomplete;  // For a reason other than an interrupt.
  bool interrupted = false;
  bool replayed = false;  // The cases were given, so one that is not split still counts as a test.
  Capabilities capabilities;  // The subject's. Reports use its drive and its settings.

  // The cases that were not refused.
  std::uint64_t answered() const;

  RunVerdict verdict() const;

  // A sentence on why the verdict is kUntested or kIncomplete. Empty for any other.
  std::string WhyInconclusive() const;
};

}  // namespace splitcheck
