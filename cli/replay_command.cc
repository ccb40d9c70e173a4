#include <algorithm>

#include "cli/chosen_reader.h"
#include "cli/console.h"
#include "cli/report_flags.h"
#include "splitcheck/properties/search.h"

namespace splitcheck::cli {
namespace {

class ReplayCommand {
 public:
  void Declare(CLI::App& command) {
    AddPositionals(command, "CASE", paths_, "Case files, or folders of them");
    DeclareKnown(command, known_, &known_path_);
    reader_.Declare(command);
    reports_.Declare(command);
  }

  Result<Exit> Run() const {
    const std::stop_token stop = StopOnSignals();
    auto cases = LoadCases(paths_);
    if (!cases) return Forward(cases);
    std::vector<std::filesystem::path> inputs = reader_.Files();
    std::ranges::transform(*cases, std::back_inserter(inputs), &SavedCase::path);
    if (known_path_) inputs.push_back(*known_path_);
    if (auto safe = reports_.CheckNoneIs(inputs); !safe) return Forward(safe);
    Result<SubjectFactory> factory = reader_.Factory();
    if (!factory) return Forward(factory);
    Result<std::unique_ptr<Subject>> subject = (*factory)();
    if (!subject) {
      Report unstarted{.interrupted = stop.stop_requested(), .replayed = true};
      if (!unstarted.interrupted) unstarted.broken = subject.error().message;
      return reports_.Publish(unstarted);
    }
    const auto add_command = [this](Finding& finding) {
      if (finding.case_path.empty()) return;
      finding.replay_command = reader_.ReplayCommand(finding.case_path);
    };
    const Report report = Replay(**subject, *cases,
                                 {.known = known_,
                                  .format = FormatToReplay((*subject)->capabilities(), *cases),
                                  .on_finding = add_command,
                                  .stop = stop});
    return reports_.Publish(report);
  }

 private:
  std::vector<std::filesystem::path> paths_;
  KnownFailures known_;
  std::optional<std::filesystem::path> known_path_;
  ChosenReader reader_;
  ReportFlags reports_;
};

}  // namespace

void AddReplay(CLI::App& root) {
  AddCommand<ReplayCommand>(root, "replay", "Run saved cases as they stand",
                            "splitcheck replay corpus/regressions -- python3 my_adapter.py");
}

}  // namespace splitcheck::cli
