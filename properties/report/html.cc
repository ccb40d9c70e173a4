#include <array>
#include <kainjow/mustache.hpp>

#include "comparison.h"
#include "phrases.h"
#include "picture.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/page.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/render.h"

namespace splitcheck {
namespace {

namespace mustache = kainjow::mustache;

constexpr const char* kStyle = R"(
td, dd, .file { font-family: ui-monospace, monospace; font-size: 14px }
.file { display: flex; flex-wrap: wrap; row-gap: .6rem; align-items: flex-start }
.cell { text-align: center; min-width: 1.9rem }
.cell span { display: block; padding: .3rem; border: 1px solid #fff; white-space: pre-wrap }
.cell small { padding: 0 .3rem }
.cell small, dt, th { color: #57606a; font-weight: normal }
.even span { background: #dcebff } .odd span { background: #fff0c8 }
.special span { font-weight: bold; color: #6f28c7 }
.mark { margin: 0 .25rem; padding: .35rem .3rem; color: #fff; background: #b3261e; font-size: 12px }
dl { display: grid; grid-template-columns: 5.5rem 1fr } dd { margin: 0; white-space: pre-wrap }
table { border-collapse: collapse }
th, td { text-align: left; padding: .2rem .9rem; white-space: pre-wrap; vertical-align: top }
tr.first td { border-top: 1px solid #d0d7de }
tr.wrong td { background: #fdecea } tr.wrong td:last-child { color: #b3261e; font-weight: bold }
)";

constexpr const char* kBody = R"(
{{#findings}}
<h2>{{kind}}: {{rule}}</h2>
<div class="file">{{#cells}}{{#mark}}<div class="mark">{{.}}</div>{{/mark}}<div class="cell {{style}}"><span>{{text}}</span><small>{{offset}}</small></div>{{/cells}}</div>
<dl>{{#conditions}}<dt>{{label}}</dt><dd>{{text}}</dd>{{/conditions}}</dl>
{{#has_rows}}<table><tr><th>split</th><th>expected</th><th>actual</th><th></th></tr>
{{#rows}}<tr class="{{style}}"><td>{{split}}</td><td>{{expected}}</td><td>{{actual}}</td><td>{{remark}}</td></tr>
{{/rows}}</table>{{/has_rows}}
<dl>{{#steps}}<dt>{{label}}</dt><dd>{{text}}</dd>{{/steps}}</dl>
{{/findings}}
)";

// One cell for each byte near a mark, and one for all the bytes between.
mustache::list CellsOf(const Case& test_case) {
  constexpr std::size_t kNear = 10;
  const std::array<std::string, 5> marks = {
      "", "cut", "member", "block",
      "hole of " + Counted(test_case.hole.value_or(Hole{}).length, "NUL")};
  mustache::list cells;
  bool odd = true;
  for (const Stretch& stretch : Stretches(test_case)) {
    odd = !odd;
    const std::string_view bytes = stretch.bytes;
    for (std::size_t at = 0; at == 0 || at < bytes.size();) {
      const bool middle = at == kNear && bytes.size() > 3 * kNear;
      const std::string_view shown = bytes.substr(at, middle ? bytes.size() - 2 * kNear : 1);
      const std::string text = shown.size() == 1 && shown != " " ? Escape(shown) : Quote(shown);
      const bool marked = at == 0 && stretch.mark != Stretch::Mark::kNone;
      cells.emplace_back(mustache::object{
          {"mark", marked ? mustache::data(marks.at(static_cast<std::size_t>(stretch.mark)))
                          : mustache::data(false)},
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
    list.emplace_back(mustache::object{{"label", fact.label}, {"text", fact.text}});
  }
  return list;
}

mustache::object DataOf(const Finding& finding) {
  mustache::list rows;
  for (const ComparisonRow& row : Compare(finding.failure)) {
    const std::string style = row.split.empty() ? "" : "first";
    rows.emplace_back(mustache::object{{"style", style + (row.remark.empty() ? "" : " wrong")},
                                       {"split", row.split},
                                       {"expected", row.expected},
                                       {"actual", row.actual},
                                       {"remark", row.remark}});
  }
  return {{"kind", std::string(Name(finding.failure.kind))},
          {"rule", BrokenRule(finding.failure)},
          {"cells", finding.has_case ? CellsOf(finding.failure.failing) : mustache::list()},
          {"conditions", ListOf(Conditions(finding))},
          {"has_rows", !rows.empty()},
          {"rows", rows},
          {"steps", ListOf(NextSteps(finding))}};
}

}  // namespace

std::string RenderHtml(const Report& report) {
  mustache::list findings;
  for (const Finding& finding : report.findings) findings.emplace_back(DataOf(finding));
  const std::vector<std::string> remarks = Remarks(report);
  return mustache::mustache(PageTemplate(kStyle, kBody))
      .render(mustache::object{
          {"title", Escape(report.subject)},
          {"verdict", std::string(report.interrupted ? "interrupted" : Name(report.verdict()))},
          {"headline", Headline(report)},
          {"remarks", mustache::list(remarks.begin(), remarks.end())},
          {"findings", findings}});
}

}  // namespace splitcheck
