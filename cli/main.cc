#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "cli/command.h"

namespace {

// Undoes what a parent may have left: a closed standard stream, whose number the next file to be
// opened would take, and an ignored SIGCHLD, which loses every child's exit status.
void RepairProcess() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_WRONLY);  // Reading it still fails.
  }
  std::signal(SIGCHLD, SIG_DFL);
}

}  // namespace

int main(int argc, char** argv) {
  using namespace splitcheck::cli;  // NOLINT(google-build-using-namespace)
  RepairProcess();
  // A closed pipe must end a run in good order, with its children and files removed.
  std::signal(SIGPIPE, SIG_IGN);
  return static_cast<int>(Command::Main({argv + 1, argv + argc}, [](const Command& root) {
    for (const auto add : {AddCheck, AddProbe, AddReplay, AddScale, AddMerge, AddExport, AddFuzz,
                           AddCorpus, AddKnown, AddSplits, AddExplain, AddRead}) {
      add(root);
    }
  }));
}
