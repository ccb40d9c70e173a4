#include "cli/chosen_reader.h"
#include "cli/console.h"
#include "splitcheck/properties/render.h"

namespace splitcheck::cli {
namespace {

class ProbeCommand {
 public:
  void Declare(Command command) {
    command.Flag("--json", json_, "Print JSON in place of text");
    reader_.Declare(command);
  }

  Result<Exit> Run() const {
    const std::stop_token stop = StopOnSignals();
    Result<std::unique_ptr<Subject>> subject = reader_.Start();
    if (!subject) return Forward(subject);
    const ProbeResult probed = Probe(**subject);
    if (stop.stop_requested()) return Exit::kInterrupted;
    if (probed.broken) return Tell(*probed.broken), Exit::kBroken;
    return Print(RenderProbe((*subject)->capabilities(), probed, json_)).map([] {
      return Exit::kPassed;
    });
  }

 private:
  bool json_ = false;
  ChosenReader reader_;
};

}  // namespace

void AddProbe(Command root) {
  root.Add<ProbeCommand>("probe", "Print a reader's dialect, and who owns a record on a cut",
                         "splitcheck probe --cmd 'split -n l/{k}/{n} {path}'");
}

}  // namespace splitcheck::cli
