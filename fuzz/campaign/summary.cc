#include "fuzz/campaign/summary.h"

#include <fmt/core.h>

#include "properties/case/json.h"
#include "splitcheck/properties/bytes_text.h"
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

Json ProblemToJson(const Problem& problem) {
  Json json = {{"kind", problem.kind},
               {"target", problem.target},
               {"count", problem.count},
               {"flaky", problem.flaky},
               {"case", PathToJson(problem.case_path)},
               {"input", PathToJson(problem.input)},
               {"replay", problem.replay_command},
               {"log", problem.log}};
  if (problem.failure) {
    json["content_hex"] = ToHex(problem.failure->failing.content);
    json["options"] = OptionsToJson(problem.failure->failing.options, BytesAs::kHex);
  }
  return json;
}

Json TargetToJson(const TargetProgress& target) {
  Json samples = Json::array();
  for (const auto& [seconds, edges] : target.coverage) samples.push_back({seconds, edges});
  return {{"name", target.name},       {"executions", target.executions},
          {"seconds", target.seconds}, {"executions_per_second", target.rate()},
          {"inputs", target.inputs},   {"edges", target.edges()},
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

std::string VerdictOf(const Summary& summary) {
  return !summary.problems.empty() ? "fail" : summary.error ? "broken" : "pass";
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
  return fmt::format(
      "{} in {} of {}, in {}{}.",
      summary.problems.empty() ? "No finding" : Counted(summary.problems.size(), "finding"),
      Counted(summary.executions(), "execution"), Counted(summary.targets.size(), "target"),
      DescribeTime(summary.seconds), summary.error || summary.interrupted ? " (cut short)" : "");
}

std::string Title(const Problem& problem) {
  return fmt::format("{}, in {}, hit {}{}", problem.kind, Escape(problem.target),
                     Counted(problem.count, "time"), problem.flaky ? " (it did not repeat)" : "");
}

std::string Details(const Problem& problem) {
  std::string text = problem.log.empty() ? "" : Printable(problem.log) + "\n\n";
  if (problem.failure) {
    Finding finding{.failure = *problem.failure,
                    .case_path = problem.case_path,
                    .replay_command = problem.replay_command};
    // The log says the same, with names in its stack.
    if (!problem.log.empty()) finding.failure.message.clear();
    return text + RenderFinding(finding);
  }
  if (!problem.case_path.empty()) text += "  case     " + Escape(problem.case_path.string()) + '\n';
  return text + "  replay   " + problem.replay_command + '\n';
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
  for (const Problem& problem : summary.problems) {
    text += fmt::format("== {}\n{}\n", Title(problem), Details(problem));
  }
  text += fmt::format(kRow, "target", "executions", "a second", "edges", "inputs");
  for (const TargetProgress& target : summary.targets) {
    text += fmt::format(kRow, Escape(target.name), Grouped(target.executions),
                        Grouped(target.rate()), Grouped(target.edges()), Grouped(target.inputs));
  }
  text += '\n';
  if (summary.coverage) (text += Describe(*summary.coverage)) += '\n';
  for (const std::string& remark : summary.remarks) (text += Printable(remark)) += '\n';
  return text + Headline(summary) + '\n';
}

std::string RenderJson(const Summary& summary) {
  Json json = {{"verdict", VerdictOf(summary)},
               {"seconds", summary.seconds},
               {"interrupted", summary.interrupted},
               {"error", summary.error ? Json(*summary.error) : Json()},
               {"remarks", summary.remarks},
               {"findings", Json::array()},
               {"targets", Json::array()},
               {"coverage", summary.coverage ? CoverageToJson(*summary.coverage) : Json()}};
  for (const Problem& problem : summary.problems)
    json["findings"].push_back(ProblemToJson(problem));
  for (const TargetProgress& target : summary.targets)
    json["targets"].push_back(TargetToJson(target));
  return FormatJson(json) + '\n';
}

}  // namespace splitcheck::fuzz
