// The reader under test, as the command line names it.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "splitcheck/properties/bundled_adapters.h"
#include "splitcheck/properties/subject.h"

namespace splitcheck::cli {

class ChosenReader {
 public:
  // Adds --reader, --cmd, --timeout and `-- ADAPTER...`.
  void Declare(CLI::App& command);

  // With none of them, the reference reader. An error is a mistake in the arguments.
  Result<SubjectFactory> Factory() const;

  // One subject. If it does not start, every reply says that it is broken and why.
  Result<std::unique_ptr<Subject>> Start() const;

  // The words of the adapter's command, any of which may name a file.
  std::vector<std::filesystem::path> Files() const { return {adapter_.begin(), adapter_.end()}; }

  // The program that Factory runs. It has a name only if it is bundled, and no command if the
  // reader is built in.
  Result<BundledAdapter> Program() const;

  bool is_reference() const;
  bool is_bundled() const;  // It is one of the engines.
  bool is_adapter() const;  // It is a program that speaks the protocol.
  bool wants_list() const { return name_ == "list"; }

  // The command line that replays a saved case on this reader.
  std::string ReplayCommand(const std::filesystem::path& saved) const;

 private:
  std::optional<std::string> name_;
  std::optional<std::string> command_template_;
  std::optional<std::chrono::duration<double>> timeout_;
  std::vector<std::string> adapter_;
};

// The bundled adapters, which are found from where this program lies.
std::filesystem::path AdaptersFolder();

// The names that --reader takes, with a line on each.
Result<std::string> ListReaders();

}  // namespace splitcheck::cli
