#include "overview.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "splitcheck/properties/legible.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/render.h"

namespace splitcheck {
namespace {

std::string Evidence(const Report& report) {
  std::string text =
      "Tested: " + Counted(report.judged_cases, "case") + " with a split read judged";
  if (report.capabilities.drive == Drive::kChunks) {
    text = "Tested: " + Counted(report.judged_cases, "case") + " fed in chunks and judged";
  }
  if (report.covered_length.value_or(0) != 0 && report.format.starts_with("grammar:")) {
    text += fmt::format("; {} within {} of the simplest",
                        report.shard.count > 1 ? "this shard's files" : "every file",
                        Counted(*report.covered_length, "decision"));
  } else if (report.covered_length.value_or(0) != 0) {
    text += fmt::format("; {} of up to {}",
                        report.shard.count > 1 ? "this shard's strings" : "every string",
                        Counted(*report.covered_length, "token"));
  }
  if (report.largest_file != 0) text += "; files of up to " + Counted(report.largest_file, "byte");
  return text + '.';
}

void AddExclusions(const Report& report, std::vector<std::string>& remarks) {
  for (const auto& [reason, count] : report.refusals) {
    remarks.push_back(fmt::format("Refused {}: {}", Counted(count, "case"), LegibleLine(reason)));
  }
  for (const auto& [rule, matches] : report.known) {
    const std::string name = "Known failure " + LegibleLine(rule.name);
    if (matches != 0) {
      remarks.push_back(fmt::format("{} matched {}: {}", name, Counted(matches, "time"),
                                    LegibleLine(rule.reason)));
    } else if (!report.replayed) {
      remarks.push_back(name + " never matched. If it is fixed, remove it.");
    }
  }
  for (const auto& [path, status, why] : report.regressions) {
    if (status != RegressionOutcome::Status::kSkipped) continue;
    remarks.push_back(fmt::format("Skipped {}: {}.", LegibleLine(path.string()), LegibleLine(why)));
  }
}

}  // namespace

std::string_view Name(RunVerdict verdict) {
  return std::array{"pass", "fail", "broken", "untested", "incomplete"}.at(
      static_cast<std::size_t>(verdict));
}

std::string Headline(const Report& report) {
  std::string totals =
      fmt::format("{}, {}, {:.1f} s", Counted(report.cases, "case"),
                  Counted(report.split_reads,
                          report.capabilities.drive == Drive::kChunks ? "chunking" : "split read"),
                  report.seconds);
  if (report.seed) totals += fmt::format(", seed {}", *report.seed);
  if (report.shard.count > 1) {
    totals += fmt::format(", shard {}/{}", report.shard.index, report.shard.count);
  }
  const std::string run = fmt::format(
      "{} ({})", LegibleLine(report.subject.empty() ? "the reader" : report.subject), totals);
  switch (report.verdict()) {
    case RunVerdict::kPass:
      return "PASS: " + run;
    case RunVerdict::kFail:
      return fmt::format("FAIL: {} in {}", Counted(report.findings.size(), "failure"), run);
    case RunVerdict::kBroken:
      return "BROKEN: " + Legible(*report.broken);
    case RunVerdict::kUntested:
      return "UNTESTED: " + run;
    case RunVerdict::kIncomplete:
      break;
  }
  return "INCOMPLETE: no failure so far in " + run;
}

std::vector<std::string> Remarks(const Report& report) {
  std::vector<std::string> remarks;
  if (report.broken) return remarks;
  if (!report.format.empty()) remarks.push_back("Format: " + LegibleLine(report.format));
  if (report.dialect &&
      (!report.findings.empty() || DescribeDialect(*report.dialect) != DescribeDialect({}))) {
    remarks.push_back("Dialect: " + DescribeDialect(*report.dialect));
  }
  AddExclusions(report, remarks);
  if (report.cases != 0) remarks.push_back(Evidence(report));
  if (report.unverified_cases != 0) {
    remarks.emplace_back(
        "The engine does not show its splits, so it may have read the files whole.");
  }
  if (report.slow_answers != 0) {
    remarks.push_back("Slow: " + Counted(report.slow_answers, "request") +
                      " timed out, and then got an answer on a retry.");
  }
  for (const std::string& what : report.not_searched) {
    remarks.push_back("Not searched: " + Legible(what) + (what.ends_with('.') ? "" : "."));
  }
  if (const std::string why = report.WhyInconclusive(); !why.empty()) {
    remarks.push_back(Legible(why));
  } else if (report.interrupted || report.incomplete) {
    remarks.push_back(Legible(report.incomplete.value_or("The run was interrupted.")));
  }
  return remarks;
}

CauseSummary Summarise(const Finding& finding, Drive drive) {
  const Failure& failure = finding.failure;
  std::vector<std::string_view> kinds = {Name(failure.kind)};
  for (const Finding& symptom : finding.symptoms) {
    const std::string_view kind = Name(symptom.failure.kind);
    if (std::ranges::count(kinds, kind) == 0) kinds.push_back(kind);
  }
  std::vector<std::string> names;
  for (const Settings* given : {&failure.failing.options, &failure.failing.settings}) {
    for (const Setting& one : *given) {
      names.push_back(LegibleLine(one.name == kCodecOption.name ? one.text : one.name));
    }
  }
  std::string cause = LegibleLine(finding.trigger);
  if (cause.empty()) cause = BrokenRule(failure, drive);
  if (finding.trigger.empty() && !finding.is_private && !failure.message.empty()) {
    constexpr std::size_t kLongest = 80;
    const std::size_t end = std::min(failure.message.find('\n'), kLongest);
    cause += ' ' + LegibleLine(failure.message.substr(0, end)) +
             (end == kLongest && failure.message.size() > end ? "..." : "");
  }
  return {fmt::format("{}", fmt::join(kinds, ", ")),
          names.empty() ? "defaults" : fmt::format("{}", fmt::join(names, ", ")), cause};
}

}  // namespace splitcheck
