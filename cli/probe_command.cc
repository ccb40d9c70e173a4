#include <algorithm>

#include "cli/chosen_reader.h"
#include "cli/console.h"
#include "splitcheck/properties/render.h"

namespace splitcheck::cli {
namespace {

class ProbeCommand {
 public:
  void Declare(CLI::App& command) {
    command.add_flag("--json", json_, "Print JSON in place of text");
    reader_.Declare(command);
  }

  Result<Exit> Run() const {
    const std::stop_token stop = StopOnSignals();
    Result<std::unique_ptr<Subject>> subject = reader_.Start();
    if (!subject) return Forward(subject);
    const ProbeResult probed = Probe(**subject);
    if (stop.stop_requested()) return Exit::kInterrupted;
    if (probed.broken) return Tell(*probed.broken), Exit::kBroken;
    if (probed.not_lines) return Tell(*probed.not_lines), Exit::kUntested;
    Result<void> printed = Print(RenderProbe((*subject)->capabilities(), probed, json_));
    if (!printed) return Forward(printed);
    if (probed.failures.empty()) return Exit::kPassed;
    const Failure& worst = *std::ranges::min_element(probed.failures, {}, &Failure::kind);
    Tell(
        "the reader failed on one of the probe's files, so this dialect may be wrong; "
        "`splitcheck check` shows how. " +
        BrokenRule(worst));
    return worst.kind <= FailureKind::kHang ? Exit::kViolation : Exit::kPassed;
  }

 private:
  bool json_ = false;
  ChosenReader reader_;
};

}  // namespace

void AddProbe(CLI::App& root) {
  AddCommand<ProbeCommand>(root, "probe",
                           "Print a reader's dialect, and who owns a record on a cut",
                           "splitcheck probe --cmd 'split -n l/{k}/{n} {path}'");
}

}  // namespace splitcheck::cli
