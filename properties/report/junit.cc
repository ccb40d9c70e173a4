#include <kainjow/mustache.hpp>

#include "phrases.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/render.h"

namespace splitcheck {
namespace {

namespace mustache = kainjow::mustache;

constexpr const char* kTemplate = R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="splitcheck" tests="{{tests}}" failures="{{failures}}" errors="{{errors}}" time="{{seconds}}">
{{#findings}}
<testcase classname="{{subject}}" name="{{name}}"><failure type="{{kind}}" message="{{rule}}">{{text}}</failure></testcase>
{{/findings}}
{{#whole_run}}
<testcase classname="{{subject}}" name="exactly once" time="{{seconds}}">{{#error}}<error type="{{verdict}}">{{headline}}</error>{{/error}}</testcase>
{{/whole_run}}
<system-out>{{summary}}</system-out>
</testsuite>
</testsuites>
)";

// The same from run to run, so that a CI server can follow it. Saved cases may share a signature.
std::string TestName(const Finding& finding) {
  const bool saved = finding.stage == "regression" && !finding.case_path.empty();
  return (saved ? Escape(finding.case_path.stem().string()) + ": " : "") +
         Signature(finding.failure);
}

}  // namespace

std::string RenderJunit(const Report& report) {
  mustache::list findings;
  for (const Finding& finding : report.findings) {
    findings.emplace_back(mustache::object{{"name", TestName(finding)},
                                           {"kind", std::string(Name(finding.failure.kind))},
                                           {"rule", BrokenRule(finding.failure)},
                                           {"text", RenderFinding(finding)}});
  }
  std::string summary;
  for (const std::string& remark : Remarks(report)) (summary += remark) += '\n';
  const RunVerdict verdict = report.verdict();
  const bool whole_run = verdict != RunVerdict::kFail;
  const bool error = whole_run && (verdict != RunVerdict::kPass || report.interrupted);
  return mustache::mustache(kTemplate).render(
      mustache::object{{"subject", Escape(report.subject)},
                       {"tests", std::to_string(findings.size() + (whole_run ? 1 : 0))},
                       {"failures", std::to_string(findings.size())},
                       {"errors", error ? "1" : "0"},
                       {"seconds", std::to_string(report.seconds)},
                       {"findings", findings},
                       {"whole_run", whole_run},
                       {"error", error},
                       {"verdict", std::string(report.interrupted ? "interrupted" : Name(verdict))},
                       {"headline", Headline(report)},
                       {"summary", summary + Headline(report)}});
}

}  // namespace splitcheck
