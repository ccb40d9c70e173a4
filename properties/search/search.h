// Looks for violations in a subject, and shrinks them.
//
//   Report report = Search([] { return MakeSubject(ReadSplit); }, {.budget = 10s});
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/report.h"
#include "splitcheck/properties/subject.h"

namespace splitcheck {

enum class Stage { kExhaustive, kRandom, kLarge };

struct SearchConfig {
  // Shrinking may run up to 30 s past it. None: until the exhaustive stage or `max_cases` ends.
  std::optional<std::chrono::duration<double>> budget = std::chrono::seconds(10);
  // With a limit here, the stages take turns by work done, not by time, so a run with one job
  // repeats exactly.
  std::optional<std::uint64_t> max_cases;
  std::uint64_t seed = 1;
  bool first = false;  // Stop at the first finding.

  std::vector<Stage> stages = {Stage::kExhaustive, Stage::kRandom, Stage::kLarge};
  // The exhaustive stage covers every string of up to this many tokens, under the pinned options
  // alone, and ends. None: it has no end, and varies the options.
  std::optional<std::size_t> exhaustive_length;

  Pins pins;            // The subject must declare them.
  std::string grammar;  // See ChooseFormat.

  std::vector<SavedCase> regressions;  // Checked first.
  KnownFailures known;
  std::size_t jobs = 1;
  // The subjects are other processes, which may start at the same time. With one job and no
  // `max_cases`, other threads then make the next cases while the subject reads.
  bool remote = false;
  Shard shard;

  // Called with each new finding once it is shrunk, as the place to save it. Never concurrently.
  std::function<void(Finding&)> on_finding;
  // Called a few times a second with the totals so far. Never concurrently.
  std::function<void(const Report&)> on_progress;
  // Ends the run early and in good order.
  std::stop_token stop;
};

// An error is a mistake in `config`. A subject that does not start gives a broken report.
Result<Report> Search(const SubjectFactory& make_subject, const SearchConfig& config);

// The format that a subject declares, as in Case::format.
std::string DeclaredFormat(const Capabilities& can);

// The same, unless `cases` are all of one grammar: `check --grammar` takes any reader, whatever it
// declares, and so must the replay of what that found.
std::string FormatToReplay(const Capabilities& can, std::span<const SavedCase> cases);

// Why `test_case` is not for a reader of `format`, if it is not.
std::optional<std::string> WhyNotOf(const std::string& format, const Case& test_case);

struct ReplayConfig {
  KnownFailures known;
  // Cases of any other format are skipped. None: the one that the subject declares.
  std::optional<std::string> format;
  // As in SearchConfig.
  std::function<void(Finding&)> on_finding;
  std::stop_token stop;
};

// Checks each case as it stands, with no shrinking, and reports each one that fails. The subject is
// probed only if a case does not say what it is held to.
Report Replay(Subject& subject, std::span<const SavedCase> cases, const ReplayConfig& config = {});

}  // namespace splitcheck
