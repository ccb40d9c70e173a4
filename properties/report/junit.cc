#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <kainjow/mustache.hpp>
#include <set>
#include <sstream>

#include "overview.h"
#include "splitcheck/properties/legible.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/render.h"

namespace splitcheck {
namespace {

namespace mustache = kainjow::mustache;

constexpr const char* kTemplate = R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="splitcheck" tests="{{tests}}" failures="{{failure}}" errors="{{error}}" skipped="{{skipped}}" time="{{seconds}}">
<properties>
{{#properties}}<property name="{{name}}" value="{{value}}"/>
{{/properties}}</properties>
{{#cases}}<testcase classname="{{class}}" name="{{name}}">{{#has_outcome}}<{{outcome}} type="{{type}}" message="{{message}}">{{text}}</{{outcome}}>{{/has_outcome}}</testcase>
{{/cases}}<system-out>{{summary}}</system-out>
</testsuite>
</testsuites>
)";

// CI servers follow a test by its class and name, so those hold nothing that changes between runs.
struct Test {
  std::string name;
  std::string outcome;  // "failure", "error" or "skipped". Empty if it passed.
  std::string type;
  std::string message;
  std::string text;
};

// The reader's name without its later words that look like a version, such as 3.4.2 or v2.
std::string ClassName(const std::string& subject) {
  std::istringstream words(LegibleLine(subject));
  std::string name;
  for (std::string word; words >> word;) {
    const auto first = static_cast<unsigned char>(word[word[0] == 'v' ? 1 : 0]);
    if (name.empty() || std::isdigit(first) == 0) name.append(name.empty() ? "" : " ").append(word);
  }
  return name.empty() ? "reader" : name;
}

Test FailedTest(std::string name, const Finding& finding, Drive drive) {
  return {std::move(name), "failure", std::string(Name(finding.failure.kind)),
          BrokenRule(finding.failure, drive), RenderFinding(finding, drive)};
}

// The finding or symptom that `holds` is true of, or null.
template <typename Predicate>
const Finding* FindAny(const Report& report, const Predicate& holds) {
  for (const Finding& finding : report.findings) {
    if (holds(finding)) return &finding;
    const auto symptom = std::ranges::find_if(finding.symptoms, holds);
    if (symptom != finding.symptoms.end()) return &*symptom;
  }
  return nullptr;
}

void AddCauses(const Report& report, std::vector<Test>& tests) {
  for (const Finding& finding : report.findings) {
    const bool saved = finding.stage == "regression" && !finding.case_path.empty();
    if (saved &&
        std::ranges::count(report.regressions, finding.case_path, &RegressionOutcome::path) != 0) {
      continue;
    }
    const std::string name = saved                     ? finding.case_path.stem().string()
                             : finding.trigger.empty() ? Signature(finding.failure)
                                                       : finding.trigger;
    tests.push_back(FailedTest("cause: " + LegibleLine(name), finding, report.capabilities.drive));
  }
}

void AddRegressions(const Report& report, std::vector<Test>& tests) {
  using Status = RegressionOutcome::Status;
  for (const RegressionOutcome& saved : report.regressions) {
    Test test{.name = "regression: " + LegibleLine(saved.path.stem().string()),
              .message = LegibleLine(saved.detail)};
    if (saved.status == Status::kFailed) {
      const Finding* finding =
          FindAny(report, [&](const Finding& one) { return one.case_path == saved.path; });
      test = finding != nullptr ? FailedTest(test.name, *finding, report.capabilities.drive)
                                : Test{test.name, "failure", test.message, test.message};
    } else if (saved.status != Status::kPassed) {
      test.outcome = "skipped";
      test.type = saved.status == Status::kKnown     ? "known"
                  : saved.status == Status::kRefused ? "refused"
                                                     : "unsupported";
    }
    tests.push_back(std::move(test));
  }
}

void AddStages(const Report& report, std::vector<Test>& tests) {
  for (const auto& [stage, outcome] : report.stages) {
    if (stage == "regression" && !report.regressions.empty()) continue;
    Test& test = tests.emplace_back(Test{.name = "stage: " + LegibleLine(stage)});
    if (outcome.failed_cases != 0 && !report.findings.empty()) {
      test = {test.name, "failure", "stage",
              Counted(outcome.failed_cases, "case") + " failed; each cause is a test of its own"};
    } else if (outcome.judged_cases == 0) {
      test = {test.name, "skipped", "untested", "no split read was judged"};
    }
  }
}

std::vector<Test> TestsOf(const Report& report) {
  std::vector<Test> tests;
  AddCauses(report, tests);
  AddRegressions(report, tests);
  AddStages(report, tests);
  for (const auto& [rule, matches] : report.known) {
    tests.push_back({"known: " + LegibleLine(rule.name), "skipped", "known",
                     LegibleLine(rule.reason), "Matched " + Counted(matches, "time") + '.'});
  }
  if (const RunVerdict verdict = report.verdict(); verdict != RunVerdict::kFail) {
    tests.push_back(
        {"exactly once", verdict == RunVerdict::kPass ? "" : "error", std::string(Name(verdict)),
         LegibleLine(report.broken.value_or(report.WhyInconclusive())), Headline(report)});
  }
  // GitLab drops a test that has another's name.
  std::set<std::string> taken;
  for (Test& test : tests) {
    const std::string name = test.name;
    for (int n = 2; !taken.insert(test.name).second; ++n)
      test.name = fmt::format("{} ({})", name, n);
  }
  return tests;
}

}  // namespace

std::string RenderJunit(const Report& report) {
  const std::vector<Test> tests = TestsOf(report);
  mustache::list cases;
  for (const Test& test : tests) {
    cases.emplace_back(mustache::object{{"name", test.name},
                                        {"has_outcome", !test.outcome.empty()},
                                        {"outcome", test.outcome},
                                        {"type", test.type},
                                        {"message", test.message},
                                        {"text", test.text}});
  }
  mustache::list properties;
  const auto add = [&](const std::string& name, const std::string& value) {
    properties.emplace_back(
        mustache::object{{"name", LegibleLine(name)}, {"value", LegibleLine(value)}});
  };
  add("reader", report.subject);
  add("verdict", std::string(Name(report.verdict())));
  for (const auto& [name, value] : report.configuration) add("configuration." + name, value);
  std::string summary;
  for (const std::string& remark : Remarks(report)) (summary += remark) += '\n';

  mustache::object data = {{"class", ClassName(report.subject)},
                           {"tests", std::to_string(tests.size())},
                           // The schema of Jenkins' xUnit plugin allows three decimals.
                           {"seconds", fmt::format("{:.3f}", report.seconds)},
                           {"properties", properties},
                           {"cases", cases},
                           {"summary", summary + Headline(report)}};
  for (const std::string outcome : {"failure", "error", "skipped"}) {
    data.emplace(outcome, std::to_string(std::ranges::count(tests, outcome, &Test::outcome)));
  }
  return mustache::mustache(kTemplate).render(data);
}

}  // namespace splitcheck
