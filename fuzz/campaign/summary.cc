#include "summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/case_json.h"
#include "splitcheck/properties/json.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/render.h"

namespace splitcheck::fuzz {
namespace {

double Percent(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 100 : 100 * static_cast<double>(part) / static_cast<double>(whole);
}

Json PathToJson(const std::filesystem::path& path) {
  return path.empty() ? Json() : Json(path.string());
}

Json FindingToJson(const CampaignFinding& finding) {
  Json json = {{"kind", finding.kind},
               {"target", finding.target},
               {"count", finding.count},
               {"flaky", finding.flaky},
               {"case", PathToJson(finding.case_path)},
               {"input", PathToJson(finding.input)},
               {"replay", finding.replay_command},
               {"log", finding.log}};
  if (finding.failure) {
    json["content_hex"] = ToHex(finding.failure->failing.content);
    json["options"] = OptionsToJson(finding.failure->failing.options, BytesAs::kHex);
  }
  return json;
}

Json TargetToJson(const TargetProgress& target) {
  Json samples = Json::array();
  for (const auto& [seconds, edges] : target.coverage) samples.push_back({seconds, edges});
  return {{"name", target.name},
          {"executions", target.executions},
          {"seconds", target.seconds},
          {"executions_per_second", target.rate()},
          {"inputs", target.inputs},
          {"edges", target.edges()},
          {"cases", target.cases},
          {"split_cases", target.split_cases},
          {"refused_cases", target.refused_cases},
          {"edges_over_time", samples}};
}

Json CoverageToJson(const SourceCoverage& coverage) {
  Json unreached = Json::object();
  for (const SourceCoverage::Line& line : coverage.unreached) {
    unreached[line.file].push_back(line.number);
  }
  return {{"lines", coverage.lines},
          {"lines_reached", coverage.lines_reached},
          {"branches", coverage.branches},
          {"branches_reached", coverage.branches_reached},
          {"unreached", unreached}};
}

}  // namespace

CampaignVerdict Summary::verdict() const {
  if (!findings.empty()) return CampaignVerdict::kFail;
  if (error) return CampaignVerdict::kBroken;
  if (interrupted) return CampaignVerdict::kIncomplete;
  return std::ranges::any_of(targets, &TargetProgress::IsUntested) ? CampaignVerdict::kUntested
                                                                   : CampaignVerdict::kPass;
}

std::string VerdictOf(const Summary& summary) {
  constexpr std::array kNames = {"fail", "broken", "incomplete", "untested", "pass"};
  return kNames.at(static_cast<std::size_t>(summary.verdict()));
}

std::vector<std::string> Remarks(const Summary& summary) {
  std::vector<std::string> remarks = summary.remarks;
  if (summary.verdict() != CampaignVerdict::kUntested) return remarks;
  for (const TargetProgress& target : summary.targets) {
    if (!target.IsUntested()) continue;
    remarks.push_back(
        target.edges() == 0
            ? target.name + " covered no code: it rejects every input, or is not instrumented."
            : fmt::format("{} had a split read judged in {} of {}, and its reader refused {}.",
                          target.name, Grouped(target.split_cases), Counted(target.cases, "case"),
                          Grouped(target.refused_cases)));
  }
  return remarks;
}

std::string DescribeTime(double seconds) {
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  return seconds < 7200 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

std::string Grouped(std::uint64_t number) {
  const std::string counted = Counted(number, "");
  return counted.substr(0, counted.find(' '));
}

std::string Headline(const Summary& summary) {
  const std::array<std::string, 5> openings = {
      Counted(summary.findings.size(), "finding"), "Broken: no finding", "Incomplete: no finding",
      "Untested: a target tested too little", "No finding"};
  return fmt::format(
      "{} in {} of {}, in {}{}.", openings.at(static_cast<std::size_t>(summary.verdict())),
      Counted(summary.executions(), "execution"), Counted(summary.targets.size(), "target"),
      DescribeTime(summary.seconds), summary.error || summary.interrupted ? " (cut short)" : "");
}

std::string Title(const CampaignFinding& finding) {
  return fmt::format("{}, in {}, hit {}{}", finding.kind, Escape(finding.target),
                     Counted(finding.count, "time"), finding.flaky ? " (it did not repeat)" : "");
}

std::string Details(const CampaignFinding& finding) {
  std::string text = finding.log.empty() ? "" : Printable(finding.log) + "\n\n";
  if (finding.failure) {
    Finding shown{.failure = *finding.failure,
                  .case_path = finding.case_path,
                  .replay_command = finding.replay_command};
    // The log says the same, with names in its stack.
    if (!finding.log.empty()) shown.failure.message.clear();
    // Shrinking may have led to another crash than the log's, so the first input is named too.
    if (!finding.log.empty()) text += "  input    " + Escape(finding.input.string()) + "\n\n";
    return text + RenderFinding(shown);
  }
  if (finding.input.empty()) text += "  The input is not known.\n";
  if (!finding.case_path.empty()) text += "  case     " + Escape(finding.case_path.string()) + '\n';
  return text + "  replay   " + finding.replay_command + '\n';
}

std::string Describe(const SourceCoverage& coverage) {
  return fmt::format(
      "The corpora reach {:.1f}% of {} and {:.1f}% of {} branches.",
      Percent(coverage.lines_reached, coverage.lines), Counted(coverage.lines, "line"),
      Percent(coverage.branches_reached, coverage.branches), Grouped(coverage.branches));
}

std::string RenderText(const Summary& summary) {
  constexpr std::string_view kRow = "{:<20} {:>15} {:>10} {:>8} {:>8}\n";
  std::string text;
  for (const CampaignFinding& finding : summary.findings) {
    text += fmt::format("== {}\n{}\n", Title(finding), Details(finding));
  }
  text += fmt::format(kRow, "target", "executions", "a second", "edges", "inputs");
  for (const TargetProgress& target : summary.targets) {
    text += fmt::format(kRow, Escape(target.name), Grouped(target.executions),
                        Grouped(target.rate()), Grouped(target.edges()), Grouped(target.inputs));
  }
  text += '\n';
  if (summary.coverage) (text += Describe(*summary.coverage)) += '\n';
  for (const std::string& remark : Remarks(summary)) (text += Printable(remark)) += '\n';
  return text + Headline(summary) + '\n';
}

std::string RenderJson(const Summary& summary) {
  Json json = {{"verdict", VerdictOf(summary)},
               {"seconds", summary.seconds},
               {"interrupted", summary.interrupted},
               {"error", summary.error ? Json(*summary.error) : Json()},
               {"remarks", Remarks(summary)},
               {"findings", Json::array()},
               {"targets", Json::array()},
               {"coverage", summary.coverage ? CoverageToJson(*summary.coverage) : Json()}};
  for (const CampaignFinding& finding : summary.findings)
    json["findings"].push_back(FindingToJson(finding));
  for (const TargetProgress& target : summary.targets)
    json["targets"].push_back(TargetToJson(target));
  return FormatJson(json) + '\n';
}

}  // namespace splitcheck::fuzz
