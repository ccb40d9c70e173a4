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
  using namespace splitcheck;       // NOLINT(google-build-using-namespace)
  using namespace splitcheck::cli;  // NOLINT(google-build-using-namespace)
  RepairProcess();
  // A closed pipe must end a run in good order, with its children and files removed.
  std::signal(SIGPIPE, SIG_IGN);
  CLI::App root("Checks that a record reader's splits give every record exactly once.",
                "splitcheck");
  try {
    root.set_version_flag("--version", "splitcheck " SPLITCHECK_VERSION);
    root.require_subcommand(0, 1)->footer(
        "Exit status: 0 passed, 1 a violation, 2 bad usage or input, 3 the adapter is broken,\n"
        "4 little was tested or the run is incomplete; 130 interrupted.");
    for (const auto add : {AddCheck, AddProbe, AddReplay, AddScale, AddMerge, AddExport, AddFuzz,
                           AddCorpus, AddKnown, AddSplits, AddExplain, AddRead}) {
      add(root);
    }
    RunCommand(root, {argv + 1, argv + argc});
  } catch (const CLI::RuntimeError& ended) {
    return ended.get_exit_code();
  } catch (const CLI::CallForVersion& version) {
    return StatusOf(Conclude(std::string(version.what()) + '\n'));
  } catch (const CLI::CallForHelp&) {
    return StatusOf(Conclude(root.help()));
  } catch (const CLI::ParseError& error) {
    return StatusOf(BadArgument(std::string(error.what()) + " (see --help)"));
  } catch (const std::bad_alloc&) {
    return StatusOf(Fail(ErrorCause::kOutOfMemory, 0, "out of memory"));
  } catch (const std::system_error& error) {
    return StatusOf(Fail(ErrorCause::kIo, 0, error.what()));
  }
}
