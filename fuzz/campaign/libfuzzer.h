// Runs one libFuzzer program. All of its flags, and the sanitizers' options, are set here.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "fuzzer_log.h"
#include "run_record.h"
#include "splitcheck/fuzz/campaign.h"

namespace splitcheck::fuzz {

struct FuzzerRun {
  bool started = false;  // It showed itself to be libFuzzer.
  bool stopped = false;  // It was cut short. It may have failed before that.
  // It reported a failure, or ended before its work was done, whatever its exit status.
  bool failed = false;
  std::string log;  // The end of its standard error.
  // Empty after a failure if the process vanished and left no trace of its input.
  std::vector<std::string> failing_inputs;
  RunRecord record;
};

class LibFuzzer {
 public:
  using Path = std::filesystem::path;
  // Sees the log a few times a second. False ends the run.
  using Watcher = std::function<bool(const std::string& log)>;

  LibFuzzer(Program program, InputLimits limits, std::stop_token stop)
      : program_(std::move(program)), limits_(limits), stop_(std::move(stop)) {}

  const Program& program() const { return program_; }

  // Mutates the inputs in `corpus`, up to `longest_input` bytes, and adds to them.
  Result<FuzzerRun> Fuzz(const Path& corpus, std::uint64_t longest_input, std::chrono::seconds time,
                         const Watcher& watch) const;

  // Runs `corpus` once. A program that was built for coverage writes `profile`.
  Result<FuzzerRun> Profile(const Path& corpus, const Path& profile) const;

  Result<FuzzerRun> RunOne(const Path& input) const;

  enum class Keep { kEveryFeature, kEveryEdge };
  struct Merged {
    std::vector<std::string> failing_inputs;
    std::string log;
    // Every input ran, and some covered code. Otherwise `into` is no substitute for them.
    bool is_whole = false;
  };
  // Runs all inputs in `from`, and copies those that add coverage and do not fail to `into`.
  Result<Merged> Merge(const Path& into, std::span<const Path> from, Keep keep) const;

  struct Minimized {
    std::string input;                      // Seen to fail for the same cause, or else unchanged.
    std::vector<std::string> other_faults;  // Inputs met on the way that fail for other causes.
  };
  Result<Minimized> Minimize(const Path& input, const LoggedFailure& failure) const;

  // The commands that a user would type. `limited` adds the limits on time and memory.
  std::vector<std::string> InputCommand(const Path& input, bool limited) const;
  std::vector<std::string> AdapterCommand(bool limited) const;

  // The error for a program that ended with this log before it ran any input.
  tl::unexpected<Error> DidNotStart(std::string_view log) const;

 private:
  Result<FuzzerRun> RunCorpus(const Path& corpus, std::uint64_t longest_input,
                              std::vector<std::string> arguments, const Watcher& watch,
                              const Path& profile) const;
  Result<FuzzerRun> Run(const std::vector<std::string>& arguments, const Watcher& watch = {},
                        std::vector<std::string> environment = {},
                        const Path& profile = "/dev/null") const;

  Program program_;
  InputLimits limits_;
  std::stop_token stop_;
};

}  // namespace splitcheck::fuzz
