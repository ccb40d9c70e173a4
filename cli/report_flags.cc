#include "cli/report_flags.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <array>

#include "cli/chosen_reader.h"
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

namespace fs = std::filesystem;

// Either may be a link, or not exist yet.
bool IsSameFile(const fs::path& one, const fs::path& other) {
  std::error_code ignored;
  if (fs::exists(one, ignored))
    return fs::is_regular_file(one) && fs::equivalent(one, other, ignored);
  return fs::absolute(one).lexically_normal() == fs::absolute(other).lexically_normal();
}

// The user's file if there is one, and otherwise the file of the bundled reader of that name.
fs::path OwnOrBundledRules(const fs::path& given) {
  std::error_code ignored;
  const bool own =
      given.has_parent_path() || (fs::exists(given, ignored) && !fs::is_directory(given, ignored));
  const fs::path bundled = AdaptersFolder() / "known" / (given.string() + ".json");
  return !own && fs::exists(bundled, ignored) ? bundled : given;
}

}  // namespace

void ReportFlags::Declare(CLI::App& command) {
  command.option_defaults()->group("Reports");
  command.add_flag("--json", json_, "Print JSON in place of text");
  AddValue(command, "--junit", "FILE", junit_, ParsePath, "Also write JUnit XML");
  AddValue(command, "--html", "FILE", html_, ParsePath,
           "Also write a page that draws each failure");
}

Result<void> ReportFlags::CheckNoneIs(std::span<const fs::path> inputs) const {
  if (junit_ && html_ && IsSameFile(*junit_, *html_)) {
    return BadArgument("--junit and --html name the same file");
  }
  for (const auto& [flag, report] : {std::pair("--junit", junit_), {"--html", html_}}) {
    for (const fs::path& input : inputs) {
      if (report && IsSameFile(*report, input)) {
        return BadArgument(std::string(flag) + " would overwrite the input " + input.string());
      }
    }
  }
  return {};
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

void DeclareKnown(CLI::App& command, KnownFailures& known, std::optional<fs::path>* path) {
  const auto load = [&known, path](std::string_view given) {
    const fs::path file = OwnOrBundledRules(given);
    if (path != nullptr) *path = file;
    return KnownFailures::Load(file).map([&](KnownFailures loaded) { known = std::move(loaded); });
  };
  AddValue(command, "--known", "FILE|READER", load,
           "Failures to count and not to report: your file, or a bundled reader's");
}

}  // namespace splitcheck::cli
