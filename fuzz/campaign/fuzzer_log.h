// Reads what libFuzzer and the sanitizers print.
#pragma once

#include <cstdint>
#include <string>

namespace splitcheck::fuzz {

struct FuzzerStatistics {
  std::uint64_t executions = 0;
  std::uint64_t edges = 0;
  std::uint64_t inputs = 0;
};

// The latest figures in the log of one run.
FuzzerStatistics StatisticsIn(const std::string& log);

// Whether libFuzzer got past its flags, and whether it ran all that it was asked to.
bool ShowsStart(const std::string& log);
bool ShowsCompletion(const std::string& log);

// Whether libFuzzer, a sanitizer or the target has begun to report a failure.
bool ShowsFailure(const std::string& log);

struct LoggedFailure {
  std::string kind;   // "violation", "hang", "memory", "leak" or "crash".
  std::string cause;  // Equal for two failures of one fault. Empty if the log does not tell.
  std::string text;   // The report, without what the run printed before it.

  bool HasSameCauseAs(const LoggedFailure& other) const {
    return !cause.empty() && kind == other.kind && cause == other.cause;
  }
};

LoggedFailure FailureIn(const std::string& log);

}  // namespace splitcheck::fuzz
