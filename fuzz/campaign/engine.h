// Everything that is said to libFuzzer: its flags, and the sanitizers' options.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "splitcheck/fuzz/campaign.h"

namespace splitcheck::fuzz {

struct EngineRun {
  bool failed = false;
  bool stopped = false;                      // It was cut short, so `failed` says nothing.
  std::string log;                           // The end of its standard error.
  std::optional<std::string> failing_input;  // From Fuzz.
};

// libFuzzer exits 0 on some failures, so callers judge by the failing inputs as well.
class Engine {
 public:
  using Path = std::filesystem::path;
  // Sees the log a few times a second. False ends the run.
  using Watcher = std::function<bool(std::string_view log)>;

  static constexpr std::size_t kLongestInput = 1024;

  Engine(Program program, InputLimits limits) : program_(std::move(program)), limits_(limits) {}

  const Program& program() const { return program_; }

  Result<EngineRun> Fuzz(const Path& corpus, std::chrono::seconds time, const Watcher& watch) const;

  Result<EngineRun> RunOne(const Path& input) const;

  enum class Keep { kEveryFeature, kEveryEdge };
  // Runs all inputs in `from`, and copies those that add coverage and do not fail to `into`.
  Result<EngineRun> Merge(const Path& into, std::span<const Path> from, const Path& artifacts,
                          Keep keep) const;

  // The smallest input found that still fails, which may be the same one.
  Result<std::string> Minimize(const Path& input) const;

  // Runs `corpus`. A program that was built for coverage writes `profile`.
  Result<EngineRun> Profile(const Path& corpus, const Path& profile) const;

  // The commands that a user would type. The limits are given only if they are what failed.
  std::vector<std::string> InputCommand(const Path& input, bool limited) const;
  std::vector<std::string> AdapterCommand(bool limited) const;

 private:
  Result<EngineRun> Run(std::vector<std::string> arguments, const Watcher& watch = {},
                        const Path& profile = "/dev/null") const;

  Program program_;
  InputLimits limits_;
};

}  // namespace splitcheck::fuzz
