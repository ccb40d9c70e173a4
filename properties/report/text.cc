#include <fmt/core.h>

#include "overview.h"
#include "splitcheck/properties/legible.h"
#include "splitcheck/properties/render.h"
#include "text_layout.h"

namespace splitcheck {
namespace {

std::string DrawFinding(const std::string& number, const Finding& finding, Drive drive,
                        std::size_t width) {
  std::string text = Wrap(number, Heading(finding, drive), 2, width);
  const std::string trigger =
      finding.trigger.empty() ? "" : DrawFacts({{"trigger", Legible(finding.trigger)}}, width);
  for (const std::string& part :
       {trigger + DrawFiles(finding, drive, width) +
            DrawFacts(ConditionFacts(finding, drive), width),
        DrawComparison(finding, width),
        DrawFacts(NextSteps(finding), width) + DrawFacts(OtherSymptoms(finding, drive), width)}) {
    if (!part.empty()) (text += '\n') += part;
  }
  return text;
}

std::string DrawCauses(const Report& report, std::size_t width) {
  constexpr std::size_t kWidestList = 18;
  // The finding itself has the whole list.
  const auto brief = [](const std::string& list) {
    const std::size_t comma = list.find(',');
    return list.size() <= kWidestList || comma == std::string::npos
               ? list
               : list.substr(0, comma) + ", ...";
  };
  std::vector<std::vector<std::string>> rows = {{"#", "kind", "options", "cause"}};
  for (const Finding& finding : report.findings) {
    const CauseSummary cause = Summarise(finding, report.capabilities.drive);
    rows.push_back(
        {std::to_string(rows.size()), brief(cause.kinds), brief(cause.options), cause.trigger});
  }
  return DrawTable(rows, width);
}

}  // namespace

std::string RenderFinding(const Finding& finding, Drive drive, std::size_t width) {
  return DrawFinding("", finding, drive, width);
}

std::string RenderText(const Report& report, std::size_t width) {
  const bool several = report.findings.size() > 1;
  std::string text = several ? DrawCauses(report, width) + '\n' : "";
  for (std::size_t i = 0; i < report.findings.size(); ++i) {
    text += DrawFinding(several ? fmt::format("{}. ", i + 1) : "", report.findings[i],
                        report.capabilities.drive, width);
    text += '\n';
  }
  for (const std::string& remark : Remarks(report)) text += Wrap("", remark, 2, width);
  return text + Wrap("", Headline(report), 2, width);
}

}  // namespace splitcheck
