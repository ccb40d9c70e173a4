// What the environment tells the suites.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>

#include "splitcheck/properties/known_failures.h"
#include "splitcheck/properties/process_subject.h"

namespace splitcheck::gtest {

struct Environment {
  std::uint64_t seed = 1;
  std::optional<std::chrono::duration<double>>
      budget;  // None: a fixed count, to the first failure.
  std::optional<std::filesystem::path> regressions;
  std::filesystem::path out = "splitcheck-out";
  KnownFailures known;
  ProcessLimits limits;
  bool in_process = false;
};

// An error names the variable. One that is empty counts as unset.
Result<Environment> ReadEnvironment();

}  // namespace splitcheck::gtest
