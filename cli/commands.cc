#include "cli/commands.h"

#include <sched.h>

#include <algorithm>
#include <optional>

namespace splitcheck::cli {
namespace {

// A hidden option, which is given once for each word after `--`.
constexpr const char* kTrailingWord = "--trailing-word";

// A NUL after an argument, which none can hold, keeps the parser from taking the path `[a,b]` for a
// list, and the word after `--name=` for its value. It also marks `--name=--other` as meant.
void Guard(std::string& argument) {
  const std::size_t equals = argument.starts_with("--") ? argument.find('=') : std::string::npos;
  if (argument.starts_with('[') || (equals != std::string::npos && (equals + 1 == argument.size() ||
                                                                    argument[equals + 1] == '-'))) {
    argument += '\0';
  }
}
std::string Unguarded(const std::string& argument) {
  return argument.substr(0, argument.find('\0'));
}

template <typename Word>
CLI::callback_t AppendTo(std::vector<Word>& words) {
  return [&words](const CLI::results_t& texts) {
    std::ranges::transform(texts, std::back_inserter(words), Unguarded);
    return true;
  };
}

// Runs the subcommand that the arguments name. It always ends by throwing, as CLI::App::parse may.
[[noreturn]] void RunCommand(CLI::App& root, std::vector<std::string> arguments) {
  std::ranges::for_each(arguments, Guard);
  CLI::App* command = &root;
  std::ptrdiff_t depth = 0;
  for (; depth < std::ssize(arguments); ++depth) {
    const std::vector<CLI::App*> named =
        command->get_subcommands([&](CLI::App* one) { return one->check_name(arguments[depth]); });
    if (named.empty()) break;
    command = named.front();
  }
  const auto dashes = std::ranges::find(arguments, "--");
  if (dashes != arguments.end() && command->get_option_no_throw(kTrailingWord) != nullptr) {
    // An adapter's own flags are no business of the parser's.
    std::vector<std::string> words(dashes + 1, arguments.end());
    if (words.empty()) throw CLI::ValidationError("`--` takes an adapter's command after it");
    for (std::string& word : words) word.insert(0, kTrailingWord + std::string("=")) += '\0';
    arguments.erase(dashes, arguments.end());
    arguments.insert(arguments.begin() + depth, words.begin(), words.end());
  } else if (dashes != arguments.end() &&
             !command->get_options(&CLI::Option::get_positional).empty()) {
    // The parser leaves a subcommand at `--`, unless it has a positional that is still unfilled.
    command->add_option("after-dashes")->group("");
  }
  std::ranges::reverse(arguments);
  root.parse(arguments);
  throw CLI::RequiredError::Subcommand(1);
}

}  // namespace

void AddRepeated(CLI::App& command, const std::string& name, const std::string& type,
                 const Parser& parse, const std::string& help) {
  const auto parse_each = [&command, name, parse](const CLI::results_t& texts) {
    for (const std::string& text : texts) {
      if (text.starts_with("--") &&
          command.get_option_no_throw(text.substr(0, text.find('='))) != nullptr) {
        throw CLI::ValidationError(name, "it needs a value, and " + Unguarded(text) + " is a flag");
      }
      const Result<void> parsed = parse(Unguarded(text));
      if (!parsed) throw CLI::ValidationError(name, parsed.error().message);
    }
    return true;
  };
  command.add_option(name, parse_each, help)->type_name(type)->take_all();
}

void AddValue(CLI::App& command, const std::string& name, const std::string& type,
              const Parser& parse, const std::string& help) {
  const auto first = std::make_shared<std::optional<std::string>>();
  const auto parse_once = [first, parse](std::string_view text) -> Result<void> {
    if (!*first) return parse(first->emplace(text));
    if (*first != text) return BadArgument("it is given twice, with different values");
    return {};
  };
  AddRepeated(command, name, type, parse_once, help);
}

Result<std::filesystem::path> ParsePath(std::string_view text) {
  if (text.empty()) return BadArgument("it cannot be empty");
  return text;
}

std::function<Result<std::uint64_t>(std::string_view)> AtLeast(std::uint64_t least) {
  return [least](std::string_view text) -> Result<std::uint64_t> {
    Result<std::uint64_t> number = ParseSize(text);
    if (!number || *number >= least) return number;
    return BadArgument("it must be at least " + std::to_string(least));
  };
}

CLI::Option* AddPositionals(CLI::App& command, const char* name,
                            std::vector<std::filesystem::path>& paths, const char* help) {
  CLI::Option* option = command.add_option(name, AppendTo(paths), help);
  return option->expected(1, -1)->allow_extra_args()->required();
}

void AddTrailing(CLI::App& command, std::vector<std::string>& words) {
  command.add_option(kTrailingWord, AppendTo(words))->take_all()->group("");
}

int Main(std::vector<std::string> arguments) {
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
    RunCommand(root, std::move(arguments));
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

std::uint64_t UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace splitcheck::cli
