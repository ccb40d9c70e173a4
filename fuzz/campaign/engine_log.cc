#include "fuzz/campaign/engine_log.h"

#include <re2/re2.h>

#include <algorithm>

#include "splitcheck/fuzz/target.h"

namespace splitcheck::fuzz {
namespace {

bool Has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// A reader may print any bytes.
const RE2::Options kBytes = RE2::Latin1;

// The innermost places of the first stack that are in the program's own source.
std::string PlacesIn(re2::StringPiece words) {
  static const RE2 kFrame(R"((?m)^ +#\d+ 0x\w+ in .* (\S+:\d+):\d+$)", kBytes);
  std::string places;
  std::string place;
  for (int found = 0; found < 2 && RE2::FindAndConsume(&words, kFrame, &place);) {
    if (!place.starts_with('/') || place.starts_with("/usr/")) continue;
    (places += ' ') += place;
    ++found;
  }
  return places;
}

}  // namespace

EngineStatus StatusIn(std::string_view log) {
  static const RE2 kStatus(R"((?s).*(?:^|\n)#(\d+)\t\w+ +cov: (\d+) ft: \d+ corp: (\d+)/)", kBytes);
  static const RE2 kTotal(R"(stat::number_of_executed_units: (\d+))", kBytes);
  EngineStatus status;
  RE2::PartialMatch(log, kStatus, &status.executions, &status.edges, &status.inputs);
  RE2::PartialMatch(log, kTotal, &status.executions);
  return status;
}

Death DeathIn(std::string_view log) {
  if (const std::size_t at = log.find(kViolationMark); at != std::string_view::npos) {
    std::string_view words = log.substr(at + kViolationMark.size());
    words = words.substr(0, words.find("\n=="));
    return {"violation", std::string(words.substr(0, words.find('\n'))), std::string(words)};
  }
  static const RE2 kTrouble(
      R"((?m)^(.*(?:ERROR: |runtime error: |Assertion .* failed|terminate called)))", kBytes);
  re2::StringPiece sign;
  if (RE2::PartialMatch(log, kTrouble, &sign)) log.remove_prefix(sign.data() - log.data());
  log = log.substr(
      0, std::min({log.find("\nMS: "), log.find("\nstat::"), log.find("\nShadow bytes")}));

  Death death{"crash", "", std::string(log.substr(0, log.find_last_not_of('\n') + 1))};
  static const RE2 kBuildId(R"( \(BuildId: \w+\))", kBytes);
  RE2::GlobalReplace(&death.words, kBuildId, "");
  if (Has(log, "libFuzzer: timeout")) death.kind = "hang";
  if (Has(log, "libFuzzer: out-of-memory")) death.kind = "memory";
  if (Has(log, "LeakSanitizer: detected")) death.kind = "leak";
  // Where a clock or a meter happened to stop the program says nothing.
  if (death.kind == "crash" || death.kind == "leak") death.cause = PlacesIn(log);
  return death;
}

}  // namespace splitcheck::fuzz
