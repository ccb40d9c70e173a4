#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "cli/commands.h"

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
  RepairProcess();
  // A closed pipe must end a run in good order, with its children and files removed.
  std::signal(SIGPIPE, SIG_IGN);
  return splitcheck::cli::Main({argv + 1, argv + argc});
}
