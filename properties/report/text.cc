#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "comparison.h"
#include "phrases.h"
#include "picture.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/render.h"

namespace splitcheck {
namespace {

std::string DrawFile(const Case& test_case) {
  const std::array<std::string, 5> marks = {
      "", " | ", " <member> ", " <block> ",
      fmt::format(" <hole of {} NULs> ", test_case.hole.value_or(Hole{}).length)};
  std::string text;
  for (const Stretch& stretch : Stretches(test_case)) {
    text += marks.at(static_cast<std::size_t>(stretch.mark)) + Quote(stretch.bytes);
  }
  return fmt::format("{}  ({})", text, Counted(test_case.content.size(), "byte"));
}

std::string DrawFacts(const std::vector<Fact>& facts) {
  std::string text;
  for (const Fact& fact : facts) {
    text += fmt::format("  {:<9}", fact.label);
    for (const char byte : fact.text) (text += byte).append(byte == '\n' ? 11 : 0, ' ');
    text += '\n';
  }
  return text;
}

std::string DrawTable(std::vector<ComparisonRow> rows) {
  rows.insert(rows.begin(), {"split", "expected", "actual"});
  const auto width = [&](std::string ComparisonRow::* column) {
    std::size_t widest = 0;
    for (const ComparisonRow& row : rows) widest = std::max(widest, (row.*column).size());
    return widest;
  };
  std::string text;
  for (const ComparisonRow& row : rows) {
    const std::string line =
        fmt::format("  {:<{}}   {:<{}}   {:<{}}   {}{}", row.split, width(&ComparisonRow::split),
                    row.expected, width(&ComparisonRow::expected), row.actual,
                    width(&ComparisonRow::actual), row.remark.empty() ? "" : "<- ", row.remark);
    text.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

}  // namespace

std::string RenderFinding(const Finding& finding) {
  const Failure& failure = finding.failure;
  std::string text = fmt::format("{}: {}\n\n", Name(failure.kind), BrokenRule(failure));
  if (finding.has_case) text += DrawFacts({{"file", DrawFile(failure.failing)}});
  text += DrawFacts(Conditions(finding));
  if (const auto rows = Compare(failure); !rows.empty()) (text += '\n') += DrawTable(rows);
  if (const auto steps = NextSteps(finding); !steps.empty()) (text += '\n') += DrawFacts(steps);
  return text;
}

std::string RenderText(const Report& report) {
  std::string text;
  for (const Finding& finding : report.findings) (text += RenderFinding(finding)) += '\n';
  for (const std::string& remark : Remarks(report)) (text += remark) += '\n';
  return text + Headline(report) + '\n';
}

}  // namespace splitcheck
