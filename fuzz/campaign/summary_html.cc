#include <fmt/core.h>

#include <algorithm>
#include <kainjow/mustache.hpp>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/page.h"
#include "summary.h"

namespace splitcheck::fuzz {
namespace {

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
                           {"verdict", VerdictOf(summary)},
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
