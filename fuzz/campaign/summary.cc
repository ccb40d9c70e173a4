// A campaign's summary as text, as JSON and as a page. A program's bytes stay text in all three.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <kainjow/mustache.hpp>

#include "splitcheck/fuzz/campaign.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/case_json.h"
#include "splitcheck/properties/json.h"
#include "splitcheck/properties/page.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/render.h"

namespace splitcheck::fuzz {
namespace {

std::string Grouped(std::uint64_t number) { return fmt::to_string(fmt::group_digits(number)); }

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

// The campaign's own remarks, and why each untested target is so.
std::vector<std::string> Remarks(const Summary& summary) {
  std::vector<std::string> remarks = summary.remarks;
  if (summary.verdict() != RunVerdict::kUntested) return remarks;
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

std::string Headline(const Summary& summary) {
  const std::array<std::string, 5> openings = {
      "No finding", Counted(summary.findings.size(), "finding"), "Broken: no finding",
      "Untested: a target tested too little", "Incomplete: no finding"};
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

namespace mustache = kainjow::mustache;

constexpr const char* kStyle = R"(
h3 { font-size: 1rem; margin-bottom: .3rem }
pre { font-size: 13px; background: #f6f8fa; padding: .7rem; margin: 0; white-space: pre-wrap }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(19rem, 1fr)); gap: 1.2rem }
figure { margin: 0 } small, text { color: #57606a; fill: #57606a; font-size: 12px }
polyline { fill: none; stroke: #0b62c4; stroke-width: 2 } path { fill: none; stroke: #afb8c1 }
)";

constexpr const char* kBody = R"(
{{#findings}}<h2>{{title}}</h2><pre>{{details}}</pre>
{{/findings}}
<h2>Edges covered over time</h2>
<div class="plots">{{#targets}}
<figure><figcaption><b>{{name}}</b><br>
<small>{{executions}} executions, {{rate}} a second; {{inputs}} inputs</small></figcaption>
<svg viewBox="-50 -10 320 112" role="img" aria-label="from {{least}} to {{most}} edges">
<path d="M0 0V80H260"/><polyline points="{{points}}"/>
<text x="-6" y="4" text-anchor="end">{{most}}</text><text x="-6" y="82" text-anchor="end">{{floor}}</text>
<text y="96">0</text><text x="260" y="96" text-anchor="end">{{time}}</text></svg></figure>
{{/targets}}</div>
{{#coverage}}<h2>Lines never reached</h2><p>{{.}}</p>{{/coverage}}
{{#files}}<h3>{{name}}</h3><pre>{{lines}}</pre>
{{/files}}
)";

mustache::object PlotOf(const TargetProgress& target, double seconds) {
  constexpr double kWidth = 260;
  constexpr double kHeight = 80;
  const std::uint64_t least = target.coverage.empty() ? 0 : target.coverage[0].edges;
  const std::uint64_t floor = least * 9 / 10;
  const auto span = static_cast<double>(std::max<std::uint64_t>(target.edges() - floor, 1));
  std::string points;
  for (const auto& [at, edges] : target.coverage) {
    const double y = kHeight * (1 - static_cast<double>(edges - floor) / span);
    const double x = kWidth * at / seconds;
    // A step: the level holds until the next sample.
    if (!points.empty()) points += fmt::format("{:.1f}{} ", x, points.substr(points.rfind(',')));
    points += fmt::format("{:.1f},{:.1f} ", x, y);
  }
  if (!points.empty()) points += fmt::format("{},0", kWidth);
  return {{"name", Escape(target.name)},     {"executions", Grouped(target.executions)},
          {"rate", Grouped(target.rate())},  {"inputs", Grouped(target.inputs)},
          {"floor", Grouped(floor)},         {"least", Grouped(least)},
          {"most", Grouped(target.edges())}, {"points", points}};
}

mustache::list FilesOf(const std::vector<SourceCoverage::Line>& unreached) {
  mustache::list files;
  for (auto line = unreached.begin(); line != unreached.end();) {
    const std::string& file = line->file;
    std::string lines;
    for (; line != unreached.end() && line->file == file; ++line) {
      lines += fmt::format("{:>5}  {}\n", line->number, Printable(line->text));
    }
    files.emplace_back(mustache::object{{"name", Escape(file)}, {"lines", lines}});
  }
  return files;
}

}  // namespace

RunVerdict Summary::verdict() const {
  if (!findings.empty()) return RunVerdict::kFail;
  if (error) return RunVerdict::kBroken;
  if (interrupted) return RunVerdict::kIncomplete;
  return std::ranges::any_of(targets, &TargetProgress::IsUntested) ? RunVerdict::kUntested
                                                                   : RunVerdict::kPass;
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
  Json json = {{"verdict", std::string(Name(summary.verdict()))},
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

std::string RenderHtml(const Summary& summary) {
  mustache::list remarks;
  if (summary.error) remarks.emplace_back(Printable(*summary.error));
  for (const std::string& remark : Remarks(summary)) remarks.emplace_back(Printable(remark));
  mustache::list findings;
  for (const CampaignFinding& finding : summary.findings) {
    findings.emplace_back(
        mustache::object{{"title", Title(finding)}, {"details", Details(finding)}});
  }
  mustache::list targets;
  for (const TargetProgress& target : summary.targets) {
    targets.emplace_back(PlotOf(target, summary.seconds));
  }
  mustache::object page = {{"title", "campaign"},
                           {"verdict", std::string(Name(summary.verdict()))},
                           {"headline", Headline(summary)},
                           {"remarks", remarks},
                           {"findings", findings},
                           {"targets", targets},
                           {"time", DescribeTime(summary.seconds)}};
  if (summary.coverage) {
    page["coverage"] = Describe(*summary.coverage);
    page["files"] = FilesOf(summary.coverage->unreached);
  }
  static const std::string kPage = PageTemplate(kStyle, kBody);
  return mustache::mustache(kPage).render(page);
}

}  // namespace splitcheck::fuzz
