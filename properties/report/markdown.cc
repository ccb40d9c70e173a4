#include <fmt/core.h>

#include <algorithm>

#include "splitcheck/properties/export.h"
#include "splitcheck/properties/legible.h"
#include "splitcheck/properties/render.h"
#include "text_layout.h"

namespace splitcheck {
namespace {

constexpr std::size_t kMarkdownWidth = 100;
// A longer script is named and not quoted. An issue on GitHub holds 65,536 characters.
constexpr std::size_t kLongestInput = 2'000;
constexpr std::size_t kLongestScript = 40'000;

// A code block that nothing in `text`, which ends in a line feed, can close.
std::string Fenced(const std::string& text, std::string_view language) {
  std::size_t longest = 2;
  std::size_t run = 0;
  for (const char byte : text) longest = std::max(longest, run = byte == '`' ? run + 1 : 0);
  return fmt::format("{0}{1}\n{2}{0}\n", std::string(longest + 1, '`'), language, text);
}

const char* ExpectedIs(const Failure& failure) {
  if (failure.kind <= FailureKind::kError) return "Expected: the input's records. Actual:";
  if (failure.oracle == Oracle::kCounted) return "Expected: a count of the records. Actual:";
  if (failure.oracle == Oracle::kHole) return "Expected: what it reads at small offsets.";
  return failure.oracle == Oracle::kUnsplit
             ? "Expected: the same records however the input is divided."
             : "Expected: the records that the input holds.";
}

std::string DescribeFailure(const Report& report, const std::string& version) {
  const Finding& finding = report.findings.back();
  const Failure& failure = finding.failure;
  const Drive drive = report.capabilities.drive;
  Finding in_full = finding;
  in_full.failure.failing.settings = report.capabilities.AllSettings(&failure.failing.settings);
  std::vector<Fact> facts = ConditionFacts(in_full, drive);
  const auto is_label = [](const char* label) {
    return [=](const Fact& fact) { return fact.label == label; };
  };
  std::erase_if(facts, is_label("message"));
  if (std::ranges::none_of(facts, is_label("options"))) facts.push_back({"options", "defaults"});
  const std::string set_up = DrawFacts({{"reader", LegibleLine(report.subject)}}, kMarkdownWidth) +
                             DrawFiles(finding, drive, kMarkdownWidth) +
                             DrawFacts(facts, kMarkdownWidth);
  const std::string outcome = DrawComparison(finding, kMarkdownWidth) +
                              (failure.message.empty() ? "" : Legible(failure.message) + '\n');
  return fmt::format("# {}\n\nFound by splitcheck {}.{}\n\n{}\n## Expected and actual\n\n{}\n\n{}",
                     BrokenRule(failure, drive), version,
                     finding.flaky ? " It does not fail every time." : "", Fenced(set_up, "text"),
                     ExpectedIs(failure),
                     Fenced(outcome.empty() ? Heading(finding, drive) + '\n' : outcome, "text"));
}

}  // namespace

std::string RenderMarkdown(const Report& report, const std::string& input_script,
                           const Reproduction& reproduction, const std::string& version) {
  const std::string make_input = input_script.size() <= kLongestInput
                                     ? input_script
                                     : fmt::format("sh {}\n", kInputScriptName);
  if (report.findings.empty()) return "# Input\n\n" + Fenced(make_input, "sh");
  std::string text =
      fmt::format("{}\n## To reproduce\n\n{}\n\n{}", DescribeFailure(report, version),
                  reproduction.explanation, Fenced(make_input + reproduction.commands, "sh"));
  if (reproduction.script.empty() || reproduction.script.size() > kLongestScript) return text;
  const std::string extension = std::filesystem::path(reproduction.script_name).extension();
  return text + fmt::format("\n<details><summary>{}</summary>\n\n{}\n</details>\n",
                            reproduction.script_name,
                            Fenced(reproduction.script, extension.substr(1)));
}

}  // namespace splitcheck
