// The committed corpus: regressions, which are for keeping, and each target's inputs.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "splitcheck/fuzz/campaign.h"
#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/subject.h"

namespace splitcheck::fuzz {

// The reader inside `program`, in a process of its own. An error if its inputs are not cases.
Result<std::unique_ptr<Subject>> StartReaderOf(const Program& program, InputLimits limits = {});

// Whether `program` fails on the input in this file.
Result<bool> FailsOn(const Program& program, const std::filesystem::path& input,
                     const std::stop_token& stop);

// The binary that found `input`, if a campaign saved it.
std::optional<std::filesystem::path> FinderOf(const std::filesystem::path& input);

// Whether the name is one that libFuzzer or a campaign gives.
bool IsNamedByFuzzer(const std::filesystem::path& input);

// The functions below change nothing, and give an error, once `stop` is requested. Several
// processes may call them at once.

struct Kept {
  using Status = RegressionOutcome::Status;

  std::filesystem::path path;
  Status status = Status::kPassed;
  bool duplicate = false;  // `path` was there already.
  bool flaky = false;
  std::vector<std::string> other_failures;  // A sentence for each that was met, and is not kept.
};

// Shrinks the case if `subject` fails on it, and saves it in `regressions` unless it is there.
Result<Kept> KeepCase(Subject& subject, SavedCase saved, const std::filesystem::path& regressions,
                      const std::stop_token& stop);

// For a program whose inputs are not cases: shrinks the input if it fails, and puts it among the
// program's seeds under a name that pruning leaves alone.
Result<Kept> KeepInput(const Program& program, const std::filesystem::path& input,
                       const std::string& name, const std::stop_token& stop);

struct Pruned {
  std::size_t before = 0;
  std::size_t after = 0;
  bool fails = false;  // An input fails, so nothing was changed.
};

// Leaves the fewest seeds that cover all that the seeds did, and all that the working corpus of
// the campaign in `campaign_out` does. Only files named by their SHA-1 are removed.
Result<Pruned> Prune(const Program& program,
                     const std::optional<std::filesystem::path>& campaign_out,
                     const std::stop_token& stop);

}  // namespace splitcheck::fuzz
