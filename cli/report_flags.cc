#include "cli/report_flags.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <array>

#include "cli/console.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/render.h"

namespace splitcheck::cli {
namespace {

// Zero if standard output is no terminal.
std::size_t TerminalWidth() {
  winsize size = {};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

}  // namespace

void ReportFlags::Declare(const Command& command) {
  Command group = command.Group("Reports");
  group.Flag("--json", json_, "Print JSON in place of text");
  group.Path("--junit", "FILE", junit_, "Also write JUnit XML");
  group.Path("--html", "FILE", html_, "Also write a page that draws each failure");
}

Result<Exit> ReportFlags::Publish(const Report& report) const {
  // One form that cannot be written must not cost the others.
  std::vector<Result<void>> written;
  if (junit_) written.push_back(WriteFileAtomically(*junit_, RenderJunit(report)));
  if (html_) written.push_back(WriteFileAtomically(*html_, RenderHtml(report)));
  if (report.broken) Tell(*report.broken);
  if (json_ || !report.broken || !report.findings.empty()) {
    written.push_back(Print(json_ ? RenderJson(report) : RenderText(report, TerminalWidth())));
  }
  for (Result<void>& result : written) {
    if (!result) return Forward(result);
  }
  if (report.interrupted && report.findings.empty()) return Exit::kInterrupted;
  constexpr std::array kExits = {Exit::kPassed, Exit::kViolation, Exit::kBroken, Exit::kUntested,
                                 Exit::kUntested};
  return kExits.at(static_cast<std::size_t>(report.verdict()));
}

void DeclareKnown(Command command, KnownFailures& known) {
  const auto load = [&known](std::string_view path) {
    return KnownFailures::Load(path).map([&](KnownFailures loaded) { known = std::move(loaded); });
  };
  command.Value("--known", "FILE", load, "Failures to count and not to report");
}

}  // namespace splitcheck::cli
