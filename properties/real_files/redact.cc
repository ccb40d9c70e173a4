#include <fmt/core.h>

#include <functional>

#include "privacy.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/render.h"

namespace splitcheck {
namespace {

void VisitFindings(std::vector<Finding>& findings, const std::function<void(Finding&)>& visit) {
  for (Finding& finding : findings) {
    visit(finding);
    VisitFindings(finding.symptoms, visit);
  }
}

// Returns what to say in their place.
std::string SaveMessages(const std::set<std::string>& messages,
                         const std::filesystem::path& folder) {
  std::string text;
  for (const std::string& message : messages) text += message + "\n\n";
  const std::filesystem::path path =
      folder / fmt::format("private-messages-{:08x}.txt", std::hash<std::string>()(text) >> 32);
  const bool saved = !folder.empty() && WritePrivateFile(path, text);
  return fmt::format("{}, so they are {}", kWithheld, saved ? "in " + path.string() : "not shown");
}

}  // namespace

void Redact(Report& report, std::set<std::string> refusals, const std::filesystem::path& folder) {
  std::set<std::string> messages = std::move(refusals);
  // The harness's own words come first, and what it quotes after one of these.
  const std::string broken = report.broken.value_or("");
  const std::size_t quoted = std::min(broken.find('\n'), broken.find(" ('"));
  if (quoted != std::string::npos) messages.insert(broken);
  const auto is_unsaved = [](const Finding& finding) {
    return !finding.failure.message.empty() &&
           (!finding.has_case || (finding.is_private && !finding.repeated));
  };
  VisitFindings(report.findings, [&](Finding& finding) {
    if (is_unsaved(finding)) messages.insert(finding.failure.message);
  });

  const std::string notice = messages.empty() ? "" : SaveMessages(messages, folder);
  if (quoted != std::string::npos) report.broken = broken.substr(0, quoted) + " (" + notice + ')';
  std::uint64_t refused = 0;
  for (const auto& [reason, count] : std::exchange(report.refusals, {})) refused += count;
  if (refused != 0) report.refusals[notice] = refused;
  if (report.untested && report.untested->ends_with(": ")) *report.untested += notice + '.';
  VisitFindings(report.findings, [&](Finding& finding) {
    if (finding.has_case && !finding.is_private) return;
    if (is_unsaved(finding)) finding.origin += "; " + notice;
    finding.failure = WithoutBytes(finding.failure);
    finding.trigger.clear();
    finding.cause_key = Signature(finding.failure);
  });
}

}  // namespace splitcheck
