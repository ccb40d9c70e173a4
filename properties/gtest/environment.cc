#include "environment.h"

#include <cstdlib>
#include <random>
#include <string>
#include <string_view>

#include "splitcheck/properties/quantities.h"

namespace splitcheck::gtest {
namespace {

Result<std::uint64_t> ParseSeed(std::string_view text) {
  if (text == "random") return std::random_device()();
  const Result<std::uint64_t> seed = ParseSize(text);
  return seed ? seed : BadArgument("it must be a whole number, or random");
}

Result<bool> ParseSwitch(std::string_view text) {
  if (text != "0" && text != "1") return BadArgument("it must be 0 or 1");
  return text == "1";
}

Result<std::filesystem::path> ParsePath(std::string_view text) { return text; }

}  // namespace

Result<Environment> ReadEnvironment() {
  Environment settings;
  std::string mistake;
  const auto read = [&](const char* name, const auto& parse, auto& setting) {
    const char* text = std::getenv(name);
    if (text == nullptr || *text == '\0') return;
    if (auto parsed = parse(text)) {
      setting = std::move(*parsed);
    } else {
      mistake = std::string(name) + ": " + parsed.error().message;
    }
  };
  read("SPLITCHECK_SEED", ParseSeed, settings.seed);
  read("SPLITCHECK_BUDGET", ParseDuration, settings.budget);
  read("SPLITCHECK_REGRESSIONS", ParsePath, settings.regressions);
  read("SPLITCHECK_OUT", ParsePath, settings.out);
  read("SPLITCHECK_KNOWN", KnownFailures::Load, settings.known);
  read("SPLITCHECK_TIMEOUT", ParseDuration, settings.limits.timeout);
  read("SPLITCHECK_IN_PROCESS", ParseSwitch, settings.in_process);
  if (!mistake.empty()) return BadArgument(mistake);
  return settings;
}

}  // namespace splitcheck::gtest
