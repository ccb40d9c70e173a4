#include "cli/chosen_reader.h"
#include "cli/console.h"
#include "cli/reproduction.h"
#include "splitcheck/properties/cancellation.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/search.h"

namespace splitcheck::cli {
namespace {

class Export {
 public:
  void Declare(CLI::App& command) {
    AddPositionals(command, "CASE", paths_, "A case file");
    AddValue(command, "--out", "DIR", out_, ParsePath,
             "Where to write (splitcheck-export/ and the case's name)");
    reader_.Declare(command);
  }

  Result<Exit> Run() const {
    const std::stop_token stop = StopOnSignals();
    auto cases = LoadCases(paths_);
    if (!cases) return Forward(cases);
    if (cases->size() != 1) return BadArgument("export takes one case");
    const SavedCase& saved = cases->front();
    if (saved.is_private) {
      return BadArgument(saved.path.string() +
                         " is private: it holds bytes of a real file, so it is not exported");
    }
    Result<std::unique_ptr<Subject>> subject = reader_.Start();
    if (!subject) return Forward(subject);
    const Cancellation cancellation(stop);
    Report report =
        Replay(**subject, *cases,
               {.format = FormatToReplay((*subject)->capabilities(), *cases), .stop = stop});
    if (report.interrupted) return Exit::kInterrupted;
    if (report.broken) return Tell(*report.broken), Exit::kBroken;
    // A replay also reports what fails while the reader is probed.
    std::erase_if(report.findings, [&](const Finding& one) { return one.case_path != saved.path; });
    if (report.findings.empty() && !reader_.is_reference()) {
      const std::string why = report.regressions.empty() ? "" : report.regressions[0].detail;
      return BadArgument("the case does not fail on this reader" + (why.empty() ? "" : ": " + why));
    }
    if (report.findings.empty()) Tell("name the reader that fails to get more than the input");

    const std::filesystem::path folder = out_.value_or("splitcheck-export" / saved.path.stem());
    Result<std::string> markdown = Write(report, saved.value, folder);
    if (!markdown) return Forward(markdown);
    Tell("wrote " + (folder / kMarkdownName).string() + " and the files beside it");
    return Conclude(*markdown);
  }

 private:
  Result<std::string> Write(const Report& report, const Case& test_case,
                            const std::filesystem::path& folder) const {
    Result<std::string> input_script = ExportInput(test_case, report.capabilities, folder);
    if (!input_script) return input_script;
    Result<Reproduction> reproduction;
    if (!report.findings.empty()) {
      reproduction = reader_.Program().and_then([&](const BundledAdapter& program) {
        return Reproduce(report.findings.back().failure, report.capabilities, program, folder);
      });
    }
    if (!reproduction) return Forward(reproduction);
    std::string markdown = RenderMarkdown(report, *input_script, *reproduction, SPLITCHECK_VERSION);
    return WriteFileAtomically(folder / kMarkdownName, markdown).map([&] { return markdown; });
  }

  std::vector<std::filesystem::path> paths_;
  std::optional<std::filesystem::path> out_;
  ChosenReader reader_;
};

}  // namespace

void AddExport(CLI::App& root) {
  AddCommand<Export>(root, "export",
                     "Write a case's input and a bug report that needs no splitcheck",
                     "splitcheck export splitcheck-out/lost-2fa87da5c7.json --reader duckdb");
}

}  // namespace splitcheck::cli
