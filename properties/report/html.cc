#include <algorithm>
#include <kainjow/mustache.hpp>

#include "comparison.h"
#include "overview.h"
#include "phrases.h"
#include "picture.h"
#include "splitcheck/properties/legible.h"
#include "splitcheck/properties/page.h"
#include "splitcheck/properties/render.h"

namespace splitcheck {
namespace {

namespace mustache = kainjow::mustache;

constexpr const char* kStyle = R"(
h1.untested, h1.incomplete { background: #fff0c8 }
.records td, .copied, .file { font-family: ui-monospace, monospace; font-size: 13px }
.trigger { font-size: 1.05rem; margin: .4rem 0 .8rem }
.file { display: flex; flex-wrap: wrap; row-gap: .4rem; align-items: flex-start }
.file > small { padding: .3rem .6rem; color: #57606a }
.cell { text-align: center; min-width: 1.6rem }
.cell span { display: block; padding: .3rem; border: 1px solid #fff; white-space: pre-wrap }
.cell small { padding: 0 .2rem }
.cell small, dt, th, .remarks { color: #57606a; font-weight: normal }
.even span { background: #dcebff } .odd span { background: #fff0c8 }
.special span { font-weight: bold; color: #6f28c7 }
.mark { margin: 0 .25rem; padding: .35rem .3rem; color: #fff; background: #b3261e; font-size: 12px }
dl { display: grid; grid-template-columns: 6.5rem minmax(0, 1fr); gap: .15rem 0; align-items: baseline }
dd { margin: 0; white-space: pre-wrap }
table { border-collapse: collapse }
th, td { text-align: left; padding: .2rem .9rem; white-space: pre-wrap; vertical-align: top }
.causes { width: 100%; overflow-wrap: break-word } .causes a { color: #0550ae }
tr.first td, .causes td { border-top: 1px solid #d0d7de }
tr.wrong td { background: #fdecea } tr.wrong td:last-child { color: #b3261e; font-weight: bold }
.remarks { padding-left: 1.2rem }
)";

constexpr const char* kBody = R"(
{{#several}}<table class="causes"><tr><th>#</th><th>kind</th><th>options</th><th>cause</th></tr>
{{#findings}}<tr><td>{{number}}</td><td>{{kinds}}</td><td>{{options}}</td><td><a href="#cause-{{number}}">{{cause}}</a></td></tr>
{{/findings}}</table>{{/several}}
{{#findings}}
<h2 id="cause-{{number}}">{{#several}}{{number}}. {{/several}}{{heading}}</h2>
{{#trigger}}<p class="trigger">{{.}}</p>{{/trigger}}
<dl>{{#files}}<dt>{{label}}</dt><dd><div class="file">{{#cells}}{{#mark}}<div class="mark">{{.}}</div>{{/mark}}<div class="cell {{style}}"><span>{{text}}</span><small>{{offset}}</small></div>{{/cells}}<small>{{caption}}</small></div></dd>{{/files}}
{{#conditions}}<dt>{{label}}</dt><dd>{{text}}</dd>{{/conditions}}</dl>
{{#table}}<table class="records"><tr>{{#has_splits}}<th>split</th>{{/has_splits}}<th>{{expected}}</th><th>actual</th><th></th></tr>
{{#rows}}<tr class="{{style}}">{{#has_splits}}<td>{{split}}</td>{{/has_splits}}<td>{{expected}}</td><td>{{actual}}</td><td>{{remark}}</td></tr>
{{/rows}}</table>{{/table}}
<dl>{{#steps}}<dt>{{label}}</dt><dd class="{{style}}">{{text}}</dd>{{/steps}}</dl>
{{/findings}}
{{#has_evidence}}<h2>The run</h2>
<ul class="remarks">{{#evidence}}<li>{{.}}</li>{{/evidence}}</ul>{{/has_evidence}}
{{#has_configuration}}<details><summary>Configuration</summary>
<dl>{{#configuration}}<dt>{{label}}</dt><dd class="copied">{{text}}</dd>{{/configuration}}</dl></details>{{/has_configuration}}
)";

// A section that is shown only if `text` is not empty.
mustache::data IfAny(const std::string& text) {
  return text.empty() ? mustache::data(false) : mustache::data(text);
}

// One cell for each byte near a mark, and one for all the bytes between.
mustache::list CellsOf(const FilePicture& file, const Case& test_case) {
  constexpr std::size_t kNear = 10;
  constexpr std::size_t kMiddleWidth = 60;
  mustache::list cells;
  bool odd = true;
  for (const Stretch& stretch : file.stretches) {
    odd = !odd;
    const std::string_view bytes = stretch.bytes;
    for (std::size_t at = 0; at == 0 || at < bytes.size();) {
      const bool middle = at == kNear && bytes.size() > 3 * kNear;
      const std::string_view shown = bytes.substr(at, middle ? bytes.size() - 2 * kNear : 1);
      const std::string text =
          shown.size() == 1 && shown != " " ? LegibleLine(shown) : BothEnds(shown, kMiddleWidth);
      cells.emplace_back(mustache::object{
          {"mark", IfAny(at == 0 ? NameOfMark(stretch.mark, test_case) : "")},
          {"style", std::string(odd ? "odd" : "even") + (text[0] == '\\' ? " special" : "")},
          {"text", text},
          {"offset", std::to_string(stretch.offset + at)}});
      at += std::max<std::size_t>(shown.size(), 1);
    }
  }
  return cells;
}

mustache::list ListOf(const std::vector<Fact>& facts) {
  mustache::list list;
  for (const Fact& fact : facts) {
    list.emplace_back(mustache::object{
        {"label", fact.label}, {"text", fact.text}, {"style", fact.is_copied ? "copied" : ""}});
  }
  return list;
}

mustache::data TableOf(const Finding& finding) {
  constexpr std::size_t kCellWidth = 56;
  const Comparison comparison = Compare(finding, kCellWidth);
  if (comparison.rows.empty()) return false;
  mustache::list rows;
  for (const ComparisonRow& row : comparison.rows) {
    const std::string style = row.split.empty() && !rows.empty() ? "" : "first";
    rows.emplace_back(mustache::object{{"style", style + (row.remark.empty() ? "" : " wrong")},
                                       {"split", row.split},
                                       {"expected", row.expected},
                                       {"actual", row.actual},
                                       {"remark", row.remark}});
  }
  return mustache::object{{"has_splits", !comparison.heading.split.empty()},
                          {"expected", comparison.heading.expected},
                          {"rows", rows}};
}

mustache::object DataOf(const Finding& finding, std::size_t number, Drive drive) {
  mustache::list files;
  for (const FilePicture& file : Pictures(finding, drive)) {
    files.emplace_back(mustache::object{{"label", file.label},
                                        {"caption", file.caption},
                                        {"cells", CellsOf(file, finding.failure.failing)}});
  }
  std::vector<Fact> steps = NextSteps(finding);
  // The draft of a test is for logs, and would bury what a page is read for.
  if (!finding.case_path.empty()) {
    std::erase_if(steps, [](const Fact& step) { return step.label == "test"; });
  }
  std::ranges::move(OtherSymptoms(finding, drive), std::back_inserter(steps));
  const CauseSummary cause = Summarise(finding, drive);
  return {{"number", std::to_string(number)},
          {"kinds", cause.kinds},
          {"options", cause.options},
          {"cause", cause.trigger},
          {"heading", Heading(finding, drive)},
          {"trigger", IfAny(Legible(finding.trigger))},
          {"files", files},
          {"conditions", ListOf(ConditionFacts(finding, drive))},
          {"table", TableOf(finding)},
          {"steps", ListOf(steps)}};
}

}  // namespace

std::string RenderHtml(const Report& report) {
  mustache::list findings;
  for (const Finding& finding : report.findings) {
    findings.emplace_back(DataOf(finding, findings.size() + 1, report.capabilities.drive));
  }
  const std::vector<std::string> evidence = Remarks(report);
  std::vector<Fact> configuration;
  for (const auto& [name, value] : report.configuration) {
    if (!value.empty()) configuration.push_back({LegibleLine(name), LegibleLine(value)});
  }
  return mustache::mustache(PageTemplate(kStyle, kBody))
      .render(mustache::object{{"title", LegibleLine(report.subject)},
                               {"verdict", std::string(Name(report.verdict()))},
                               {"headline", Headline(report)},
                               {"has_evidence", !evidence.empty()},
                               {"evidence", mustache::list(evidence.begin(), evidence.end())},
                               {"has_configuration", !configuration.empty()},
                               {"configuration", ListOf(configuration)},
                               {"several", findings.size() > 1},
                               {"findings", findings}});
}

}  // namespace splitcheck
