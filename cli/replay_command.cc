#include "cli/chosen_reader.h"
#include "cli/console.h"
#include "cli/report_flags.h"
#include "splitcheck/properties/search.h"

namespace splitcheck::cli {
namespace {

class ReplayCommand {
 public:
  void Declare(Command command) {
    command.Positionals("CASE", paths_, "Case files, or folders of them");
    DeclareKnown(command, known_);
    reader_.Declare(command);
    reports_.Declare(command);
  }

  Result<Exit> Run() const {
    const std::stop_token stop = StopOnSignals();
    auto cases = LoadCases(std::vector<std::filesystem::path>(paths_.begin(), paths_.end()));
    if (!cases) return Forward(cases);
    Result<std::unique_ptr<Subject>> subject = reader_.Start();
    if (!subject) return Forward(subject);
    Report report = Replay(**subject, *cases, known_, stop);
    for (Finding& finding : report.findings) {
      finding.replay_command = reader_.ReplayCommand(finding.case_path);
    }
    return reports_.Publish(report);
  }

 private:
  std::vector<std::string> paths_;
  KnownFailures known_;
  ChosenReader reader_;
  ReportFlags reports_;
};

}  // namespace

void AddReplay(Command root) {
  root.Add<ReplayCommand>("replay", "Run saved cases as they stand",
                          "splitcheck replay corpus/regressions -- python3 my_adapter.py");
}

}  // namespace splitcheck::cli
