// Runs libFuzzer programs for hours, and gives one summary of what they find.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "splitcheck/properties/report.h"
#include "splitcheck/reader/error.h"

namespace splitcheck::fuzz {

// A libFuzzer program, and the committed files that go with it.
struct Program {
  std::string name;
  std::filesystem::path binary;
  std::filesystem::path corpus;  // Holds NAME/, dictionaries/NAME.dict and regressions/, or not.
  std::string family;            // Programs of one family test the same code, and share findings.

  std::filesystem::path seeds() const { return corpus / name; }
  std::filesystem::path dictionary() const { return corpus / "dictionaries" / (name + ".dict"); }
  std::filesystem::path regressions() const { return corpus / "regressions"; }
};

// Past these, an input is a finding.
struct InputLimits {
  std::chrono::seconds time{10};
  std::uint64_t megabytes = 2048;
};

// One fault, however often it was hit.
struct CampaignFinding {
  std::string target;              // The first to hit it.
  std::string kind;                // A FailureKind's name, or "memory", "leak" or "violation".
  std::optional<Failure> failure;  // Shrunk, if the program could be driven as an adapter.
  std::string log;                 // What the program printed about it, with any stack.
  std::uint64_t count = 1;
  bool flaky = false;
  std::filesystem::path input;      // libFuzzer's. Empty for a regression, or if it is unknown.
  std::filesystem::path case_path;  // Empty if the program's inputs are not cases.
  std::string replay_command;
};

struct TargetProgress {
  struct Sample {
    double seconds = 0;  // Since the campaign began.
    std::uint64_t edges = 0;
  };

  std::string name;
  std::uint64_t executions = 0;
  double seconds = 0;  // Of fuzzing, summed over the cores.
  std::uint64_t inputs = 0;
  std::vector<Sample> coverage;  // Rising.
  // All zero unless its inputs are cases.
  std::uint64_t cases = 0;
  std::uint64_t split_cases = 0;  // Read as several splits, and judged.
  std::uint64_t refused_cases = 0;

  // Whether it covered no code, or under a tenth of its cases had a split read judged.
  bool IsUntested() const { return edges() == 0 || 10 * split_cases < cases; }

  std::uint64_t edges() const { return coverage.empty() ? 0 : coverage.back().edges; }
  std::uint64_t rate() const {
    return seconds > 0 ? static_cast<std::uint64_t>(static_cast<double>(executions) / seconds) : 0;
  }
};

// Of the code that was built with -fcoverage-mapping.
struct SourceCoverage {
  struct Line {
    std::string file;
    std::uint64_t number = 0;
    std::string text;
  };

  std::uint64_t lines = 0;
  std::uint64_t lines_reached = 0;
  std::uint64_t branches = 0;
  std::uint64_t branches_reached = 0;
  std::vector<Line> unreached;
};

struct Summary {
  double seconds = 0;
  std::vector<TargetProgress> targets;
  std::vector<CampaignFinding> findings;
  std::optional<SourceCoverage> coverage;
  std::vector<std::string> remarks;
  std::optional<std::string> error;  // Why the campaign could not go on.
  bool interrupted = false;

  RunVerdict verdict() const;

  std::uint64_t executions() const {
    std::uint64_t total = 0;
    for (const TargetProgress& target : targets) total += target.executions;
    return total;
  }
};

struct CampaignConfig {
  std::vector<Program> programs;
  // Each program runs for at least a second. Shrinking and measuring coverage may come on top.
  std::chrono::duration<double> budget = std::chrono::hours(1);
  std::size_t jobs = 1;
  InputLimits limits;
  // Holds summary.{txt,json,html}, the failing cases in cases/, and the working corpora in work/.
  std::filesystem::path out;
  std::function<void(const Summary&)> on_progress;  // A few times a second.
  std::stop_token stop;  // Ends it early, with a summary of what was found.
};

// An error means that it could not start.
Result<Summary> RunCampaign(const CampaignConfig& config);

std::string RenderText(const Summary& summary);
std::string RenderJson(const Summary& summary);
std::string RenderHtml(const Summary& summary);

}  // namespace splitcheck::fuzz
