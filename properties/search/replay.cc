#include <algorithm>
#include <filesystem>

#include "splitcheck/properties/opaque_format.h"
#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/search.h"
#include "splitcheck/properties/slow_answers.h"
#include "splitcheck/properties/triage.h"

namespace splitcheck {
namespace {

bool NeedsProbe(const Case& test_case) {
  return test_case.format.empty() && std::holds_alternative<std::monostate>(test_case.held_to);
}

}  // namespace

std::string DeclaredFormat(const Capabilities& can) {
  if (can.writes) return "written:" + can.suffix;
  return can.grammar.empty() ? ""
                             : "grammar:" + std::filesystem::path(can.grammar).filename().string();
}

std::string FormatToReplay(const Capabilities& can, std::span<const SavedCase> cases) {
  const auto is_like_first = [&](const SavedCase& saved) {
    return saved.value.format == cases.front().value.format;
  };
  const bool one_grammar = !cases.empty() && cases.front().value.format.starts_with("grammar:") &&
                           std::ranges::all_of(cases, is_like_first);
  return one_grammar && !can.writes ? cases.front().value.format : DeclaredFormat(can);
}

std::optional<std::string> WhyNotOf(const std::string& format, const Case& test_case) {
  if (test_case.format == format || test_case.format == kOpaqueFormat) return std::nullopt;
  const auto name = [](const std::string& one) { return one.empty() ? "text" : one; };
  return "its format is " + name(test_case.format) + ", and the reader's is " + name(format);
}

Report Replay(Subject& subject, std::span<const SavedCase> cases, const ReplayConfig& config) {
  const Capabilities& can = subject.capabilities();
  const std::string format = config.format.value_or(DeclaredFormat(can));
  Triage triage({.known = config.known,
                 .as_given = true,
                 .on_finding = config.on_finding,
                 .stop = config.stop});
  const bool probes = format.empty() && std::ranges::any_of(cases, NeedsProbe, &SavedCase::value);
  SlowAnswerCounter counter(subject);
  ProbeResult probed =
      probes ? ProbeDialect(counter) : ProbeResult{.dialect = WithDeclared({}, can.dialect)};
  // A case of another format holds its own records, so the text format's model is not asked.
  Checker checker(subject, probed.dialect);
  triage.Describe(checker.format());
  triage.EditReport([&](Report& report) {
    report.replayed = true;
    report.format = format;
    report.broken = probed.broken;
    report.slow_answers = counter.count();
    if (!probes) report.dialect.reset();
  });

  for (const SavedCase& saved : cases) {
    if (triage.Over()) {
      triage.SkipSaved(saved, "the run ended first");
    } else if (std::optional<std::string> why = WhyNotOf(format, saved.value)) {
      triage.SkipSaved(saved, std::move(*why));
    } else if (probed.not_lines && NeedsProbe(saved.value)) {
      triage.SkipSaved(saved, "the reader does not read lines");
    } else {
      triage.CheckSaved(checker, saved);
    }
  }
  if (!probed.not_lines) {
    for (Failure& failure : probed.failures) checker.format().AddFailure(std::move(failure));
  }
  triage.ShrinkRest(checker);
  Report report = triage.Finish();
  if (report.cases == 0) report.untested = probed.not_lines;
  return report;
}

}  // namespace splitcheck
