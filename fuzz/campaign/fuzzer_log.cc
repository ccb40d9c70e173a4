#include "fuzzer_log.h"

#include <re2/re2.h>

#include <algorithm>
#include <sstream>

#include "splitcheck/fuzz/target.h"

// RE2 gets std::string only: where it is built on Abseil, it may take no std::string_view.
namespace splitcheck::fuzz {
namespace {

// A reader may print any bytes.
const RE2::Options kBytes = RE2::Latin1;

bool Has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// The first stack, from its top to the third frame that is known to be in the program's own source,
// or else to the target's entry. Frames without a source line are kept and not counted, so a
// program without debug information has its faults told apart too.
std::string TopOfStack(const std::string& report, bool functions_only) {
  static const RE2 kFrame(R"( +#(\d+) (?:0x\w+ +)?(?:in )?(.*))", kBytes);
  static const RE2 kSourceLine(R"( /.*:\d+$)", kBytes);
  static const RE2 kLibrary(R"( /usr/(include|lib)|/compiler-rt/)", kBytes);
  static const RE2 kRuntime(R"(^(__|fuzzer::|std::))", kBytes);
  static const RE2 kPlace(R"( (\(?/.*|\S+:\d+)$)", kBytes);
  std::string stack;
  std::istringstream lines(report);
  int own_frames = 0;
  for (std::string line, frame; own_frames < 3 && std::getline(lines, line);) {
    int depth = 0;
    if (!RE2::FullMatch(line, kFrame, &depth, &frame)) continue;
    if (depth == 0 && !stack.empty()) break;
    if (RE2::PartialMatch(frame, kRuntime)) continue;
    if (RE2::PartialMatch(frame, kSourceLine) && !RE2::PartialMatch(frame, kLibrary)) ++own_frames;
    if (functions_only) RE2::Replace(&frame, kPlace, "");
    (stack += frame) += '\n';
    if (frame.starts_with("LLVMFuzzerTestOneInput")) break;
  }
  return stack;
}

}  // namespace

FuzzerStatistics StatisticsIn(const std::string& log) {
  static const RE2 kStatus(R"((?s).*(?:^|\n)#(\d+)\t\w+ +cov: (\d+) ft: \d+ corp: (\d+)/)", kBytes);
  static const RE2 kTotal(R"(stat::number_of_executed_units: (\d+))", kBytes);
  FuzzerStatistics latest;
  RE2::PartialMatch(log, kStatus, &latest.executions, &latest.edges, &latest.inputs);
  RE2::PartialMatch(log, kTotal, &latest.executions);
  return latest;
}

bool ShowsStart(const std::string& log) {
  static const RE2 kStart(R"(INFO: Seed: \d|#\d+\t\w+ +cov: )", kBytes);
  return RE2::PartialMatch(log, kStart);
}

bool ShowsCompletion(const std::string& log) {
  static const RE2 kEnd(R"(Done \d+ runs in \d+ second|\*\*\* NOTE: fuzzing was not performed)",
                        kBytes);
  return RE2::PartialMatch(log, kEnd);
}

bool ShowsFailure(const std::string& log) {
  static const RE2 kReport(R"(==\d+== ?(ERROR|WARNING): (libFuzzer|\w+Sanitizer): )", kBytes);
  return Has(log, kViolationMark) || RE2::PartialMatch(log, kReport);
}

LoggedFailure FailureIn(const std::string& log) {
  if (const std::size_t at = log.find(kViolationMark); at != std::string::npos) {
    std::string text = log.substr(at + kViolationMark.size());
    text = text.substr(0, text.find("\n=="));
    return {"violation", text.substr(0, text.find('\n')), text};
  }
  static const RE2 kReport(
      R"((?m)^(.*(?:ERROR: |Sanitizer: |runtime error: |Assertion .* failed|terminate called)(?s:.*)))",
      kBytes);
  static const RE2 kBuildId(R"( \(BuildId: \w+\))", kBytes);
  static const RE2 kProgress(R"((?m)^(INFO: |#\d+\t|MERGE-).*\n)", kBytes);
  std::string text;
  if (!RE2::PartialMatch(log, kReport, &text)) text = log;
  text.resize(std::min(
      {text.size(), text.find("\nMS: "), text.find("\nstat::"), text.find("\nShadow bytes")}));
  RE2::GlobalReplace(&text, kBuildId, "");
  RE2::GlobalReplace(&text, kProgress, "");
  text.resize(text.find_last_not_of('\n') + 1);

  std::string kind = "crash";
  if (Has(text, "libFuzzer: timeout")) kind = "hang";
  if (Has(text, "libFuzzer: out-of-memory")) kind = "memory";
  if (Has(text, "LeakSanitizer: detected")) kind = "leak";
  // The line at which the timer stopped a loop is chance.
  return {kind, TopOfStack(text, /*functions_only=*/kind == "hang"), text};
}

}  // namespace splitcheck::fuzz
