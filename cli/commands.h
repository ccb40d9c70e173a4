// The subcommands, and the kinds of argument for which CLI11's own are too lenient: it would take a
// flag for a value, the last of two values, and an empty value for none.
#pragma once

#include <CLI/CLI.hpp>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cli/console.h"
#include "splitcheck/properties/quantities.h"

namespace splitcheck::cli {

// Adds a subcommand whose arguments a `Handler` holds. It has Declare(CLI::App&), and Run(), which
// gives a Result<Exit>. Its status leaves the parser as a CLI::RuntimeError.
template <typename Handler>
void AddCommand(CLI::App& parent, const char* name, const char* summary, const char* example) {
  const auto handler = std::make_shared<Handler>();
  CLI::App* command = parent.add_subcommand(name, summary);
  handler->Declare(*command->footer(std::string("Example:\n  ") + example));
  command->callback([handler] { throw CLI::RuntimeError(StatusOf(handler->Run())); });
}

using Parser = std::function<Result<void>(std::string_view)>;

// An option that may be given many times. `parse` is called for each.
void AddRepeated(CLI::App& command, const std::string& name, const std::string& type,
                 const Parser& parse, const std::string& help);

// One that is refused if it is given twice with different values.
void AddValue(CLI::App& command, const std::string& name, const std::string& type,
              const Parser& parse, const std::string& help);

// The same, for a `parse` that gives a Result of the value.
template <typename T, typename Parse>
void AddValue(CLI::App& command, const char* name, const char* type, T& value, const Parse& parse,
              const char* help) {
  const auto store = [&value, parse = parse](std::string_view text) {
    return parse(text).map([&](auto parsed) { value = std::move(parsed); });
  };
  AddValue(command, name, type, store, help);
}

inline Result<std::string> ParseText(std::string_view text) { return std::string(text); }
Result<std::filesystem::path> ParsePath(std::string_view text);
// As ParseSize, from `least` on.
std::function<Result<std::uint64_t>(std::string_view)> AtLeast(std::uint64_t least);

// Any number of words, of which there must be one unless the option is changed.
CLI::Option* AddPositionals(CLI::App& command, const char* name,
                            std::vector<std::filesystem::path>& paths, const char* help);

// Takes the words after `--`.
void AddTrailing(CLI::App& command, std::vector<std::string>& words);

// Runs the subcommand that the arguments name, and gives the exit status.
int Main(std::vector<std::string> arguments);

inline constexpr std::uint64_t kMostJobs = 1024;

// Those that this process may run on.
std::uint64_t UsableCores();

// Each declares one subcommand.
void AddCheck(CLI::App& root);
void AddProbe(CLI::App& root);
void AddReplay(CLI::App& root);
void AddScale(CLI::App& root);
void AddMerge(CLI::App& root);
void AddExport(CLI::App& root);
void AddFuzz(CLI::App& root);
void AddKnown(CLI::App& root);
void AddCorpus(CLI::App& root);
void AddCorpusAdd(CLI::App& corpus);
void AddSplits(CLI::App& root);
void AddExplain(CLI::App& root);
void AddRead(CLI::App& root);

}  // namespace splitcheck::cli
