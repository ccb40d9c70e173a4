// Declares subcommands and their arguments. Only command.cc includes the parser, which is slow to
// compile.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "splitcheck/reader/error.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace splitcheck::cli {

enum class Exit {
  kPassed = 0,
  kViolation = 1,
  kBadInput = 2,
  kBroken = 3,
  kUntested = 4,
  kInterrupted = 130,
  kClosedPipe = 141,
};

// A handle, cheap to copy. Whatever an argument is stored in must outlive the run.
class Command {
 public:
  // An error is printed on one line, and is Exit::kBadInput.
  using Action = std::function<Result<Exit>()>;
  using Parser = std::function<Result<void>(std::string_view)>;

  Command Subcommand(const std::string& name, const std::string& summary,
                     const std::string& example);

  // A subcommand whose arguments a `Handler` holds. It has Declare(Command), and Run() as an
  // Action.
  template <typename Handler>
  void Add(const std::string& name, const std::string& summary, const std::string& example) {
    const auto handler = std::make_shared<Handler>();
    Command command = Subcommand(name, summary, example);
    handler->Declare(command);
    command.OnRun([handler] { return handler->Run(); });
  }

  // The same command, listing the options that are added through the result under `heading`.
  Command Group(const std::string& heading) const;

  void Flag(const std::string& name, bool& value, const std::string& help);
  // Given twice with different values, it is refused, like all the kinds below.
  void Value(const std::string& name, const std::string& type, const Parser& parse,
             const std::string& help);
  void Text(const std::string& name, const std::string& type, std::optional<std::string>& value,
            const std::string& help);
  // A whole number of at least `least`, with an optional unit such as KiB.
  void Number(const std::string& name, const std::string& type, std::optional<std::uint64_t>& value,
              const std::string& help, std::uint64_t least = 1);
  void Path(const std::string& name, const std::string& type,
            std::optional<std::filesystem::path>& value, const std::string& help);
  void Duration(const std::string& name, std::optional<std::chrono::duration<double>>& value,
                const std::string& help);

  // An option that may be given many times. `parse` is called for each.
  void Repeated(const std::string& name, const std::string& type, const Parser& parse,
                const std::string& help);

  void Positionals(const std::string& name, std::vector<std::string>& values,
                   const std::string& help, bool required = true);
  // Takes the words after `--`.
  void Trailing(std::vector<std::string>& words);

  void OnRun(Action action);

  // Parses the arguments with the commands that `declare` adds, and runs the chosen one.
  static Exit Main(std::vector<std::string> arguments, const std::function<void(Command)>& declare);

 private:
  struct Run;

  Command(CLI::App* app, Run* run) : app_(app), run_(run) {}

  CLI::App* app_;
  Run* run_;
  std::string heading_ = "Options";
};

inline constexpr std::uint64_t kMostJobs = 1024;

// Those that this process may run on.
std::uint64_t UsableCores();

// Each declares one subcommand.
void AddCheck(Command root);
void AddProbe(Command root);
void AddReplay(Command root);
void AddScale(Command root);
void AddMerge(Command root);
void AddExport(Command root);
void AddFuzz(Command root);
void AddKnown(Command root);
void AddCorpus(Command root);
void AddCorpusAdd(Command corpus);
void AddSplits(Command root);
void AddExplain(Command root);
void AddRead(Command root);

}  // namespace splitcheck::cli
