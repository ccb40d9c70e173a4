#include "cli/command.h"

#include <sched.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "cli/console.h"
#include "splitcheck/properties/quantities.h"

namespace splitcheck::cli {

namespace {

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

}  // namespace

struct Command::Run {
  std::map<const CLI::App*, Action> actions;
  std::map<const CLI::App*, std::vector<std::string>*> trailing;
  bool has_dashes = false;
};

Command Command::Subcommand(const std::string& name, const std::string& summary,
                            const std::string& example) {
  app_->require_subcommand(0, 1);
  return {app_->add_subcommand(name, summary)->footer("Example:\n  " + example), run_};
}

Command Command::Group(const std::string& heading) const {
  Command grouped = *this;
  grouped.heading_ = heading;
  return grouped;
}

void Command::Flag(const std::string& name, bool& value, const std::string& help) {
  app_->add_flag(name, value, help)->group(heading_);
}

void Command::Value(const std::string& name, const std::string& type, const Parser& parse,
                    const std::string& help) {
  const auto first = std::make_shared<std::optional<std::string>>();
  const auto parse_once = [first, parse](std::string_view text) -> Result<void> {
    if (!*first) return parse(first->emplace(text));
    if (*first != text) return BadArgument("it is given twice, with different values");
    return {};
  };
  Repeated(name, type, parse_once, help);
}

void Command::Repeated(const std::string& name, const std::string& type, const Parser& parse,
                       const std::string& help) {
  const auto parse_each = [app = app_, name, parse](const CLI::results_t& texts) {
    for (const std::string& text : texts) {
      if (text.starts_with("--") &&
          app->get_option_no_throw(text.substr(0, text.find('='))) != nullptr) {
        throw CLI::ValidationError(name, "it needs a value, and " + Unguarded(text) + " is a flag");
      }
      const Result<void> parsed = parse(Unguarded(text));
      if (!parsed) throw CLI::ValidationError(name, parsed.error().message);
    }
    return true;
  };
  app_->add_option(name, parse_each, help)->type_name(type)->group(heading_)->take_all();
}

void Command::Text(const std::string& name, const std::string& type,
                   std::optional<std::string>& value, const std::string& help) {
  Value(name, type, [&value](std::string_view text) { return value = text, Result<void>(); }, help);
}

void Command::Path(const std::string& name, const std::string& type,
                   std::optional<std::filesystem::path>& value, const std::string& help) {
  const auto parse = [&value](std::string_view text) -> Result<void> {
    if (text.empty()) return BadArgument("it cannot be empty");
    value = text;
    return {};
  };
  Value(name, type, parse, help);
}

void Command::Number(const std::string& name, const std::string& type,
                     std::optional<std::uint64_t>& value, const std::string& help,
                     std::uint64_t least) {
  const auto parse = [&value, least](std::string_view text) -> Result<void> {
    Result<std::uint64_t> number = ParseSize(text);
    if (!number) return Forward(number);
    if (*number < least) return BadArgument("it must be at least " + std::to_string(least));
    value = *number;
    return {};
  };
  Value(name, type, parse, help);
}

void Command::Duration(const std::string& name, std::optional<std::chrono::duration<double>>& value,
                       const std::string& help) {
  const auto parse = [&value](std::string_view text) {
    return ParseDuration(text).map([&](auto duration) { value = duration; });
  };
  Value(name, "TIME", parse, help);
}

void Command::Positionals(const std::string& name, std::vector<std::string>& values,
                          const std::string& help, bool required) {
  const auto take = [&values](const CLI::results_t& texts) {
    std::ranges::transform(texts, std::back_inserter(values), Unguarded);
    return true;
  };
  app_->add_option(name, take, help)->expected(1, -1)->allow_extra_args()->required(required);
  // The parser leaves a subcommand at `--`, unless it has a positional that is still unfilled.
  if (run_->has_dashes) app_->add_option(name + "-after-dashes")->group("");
}

void Command::Trailing(std::vector<std::string>& words) { run_->trailing[app_] = &words; }

void Command::OnRun(Action action) { run_->actions[app_] = std::move(action); }

std::uint64_t UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

Exit Command::Main(std::vector<std::string> arguments,
                   const std::function<void(Command)>& declare) {
  CLI::App app("Checks that a record reader's splits give every record exactly once.",
               "splitcheck");
  app.set_version_flag("--version", "splitcheck " SPLITCHECK_VERSION);
  app.footer(
      "Exit status: 0 passed, 1 a violation, 2 bad usage or input, 3 the adapter is broken,\n"
      "4 nothing was really tested.");
  const auto dashes = std::ranges::find(arguments, "--");
  Run run{.has_dashes = dashes != arguments.end()};
  declare(Command(&app, &run));

  // An adapter's own flags are no business of the parser's.
  std::vector<std::string> trailing;
  const auto takes_adapter = [&](const auto& entry) {
    const CLI::App* command = entry.first;
    if (command->get_parent() == &app) return command->check_name(arguments[0]);
    return command->get_parent()->check_name(arguments[0]);
  };
  const bool has_adapter = run.has_dashes && std::ranges::any_of(run.trailing, takes_adapter);
  if (has_adapter) {
    trailing.assign(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }

  const auto chosen = [&] {
    const CLI::App* command = &app;
    while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
    return command;
  };
  Result<Exit> exit = Exit::kPassed;
  try {
    std::ranges::for_each(arguments, Guard);
    std::ranges::reverse(arguments);
    app.parse(arguments);
    if (has_adapter && (trailing.empty() || !run.trailing.contains(chosen()))) {
      throw CLI::ValidationError("`--` takes an adapter's command after it");
    }
    if (has_adapter) *run.trailing[chosen()] = trailing;
    if (!run.actions.contains(chosen())) throw CLI::RequiredError::Subcommand(1);
    exit = run.actions[chosen()]();
  } catch (const CLI::CallForVersion& version) {
    exit = Print(std::string(version.what()) + '\n').map([] { return Exit::kPassed; });
  } catch (const CLI::CallForHelp&) {
    exit = Print(app.help()).map([] { return Exit::kPassed; });
  } catch (const CLI::ParseError& error) {
    exit = BadArgument(std::string(error.what()) + " (see --help)");
  } catch (const std::bad_alloc&) {
    exit = Fail(ErrorCause::kOutOfMemory, 0, "out of memory");
  } catch (const std::system_error& error) {
    exit = Fail(ErrorCause::kIo, 0, error.what());
  }
  if (exit) return *exit;
  if (PipeIsClosed()) return Exit::kClosedPipe;
  Tell(exit.error().message);
  return Exit::kBadInput;
}

}  // namespace splitcheck::cli
