// Reads what libFuzzer and the sanitizers print.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace splitcheck::fuzz {

struct EngineStatus {
  std::uint64_t executions = 0;
  std::uint64_t edges = 0;
  std::uint64_t inputs = 0;
};

// The latest figures in the log of one run.
EngineStatus StatusIn(std::string_view log);

struct Death {
  std::string kind;   // "violation", "hang", "memory", "leak" or "crash".
  std::string cause;  // The same for two deaths of one cause, as far as the log tells.
  std::string words;  // From the first sign of trouble on.
};

Death DeathIn(std::string_view log);

}  // namespace splitcheck::fuzz
