#include <csignal>

#include "cli/command.h"

int main(int argc, char** argv) {
  using namespace splitcheck::cli;  // NOLINT(google-build-using-namespace)
  // A closed pipe must end a run in good order, with its children and files removed.
  std::signal(SIGPIPE, SIG_IGN);
  return static_cast<int>(Command::Main({argv + 1, argv + argc}, [](const Command& root) {
    for (const auto add : {AddCheck, AddProbe, AddReplay, AddScale, AddMerge, AddFuzz, AddCorpus,
                           AddSplits, AddExplain, AddRead}) {
      add(root);
    }
  }));
}
