#include <fmt/core.h>

#include <algorithm>

#include "cli/chosen_reader.h"
#include "cli/console.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/formats.h"
#include "splitcheck/properties/known_file.h"

namespace splitcheck::cli {
namespace {

namespace fs = std::filesystem;

class KnownAdd {
 public:
  void Declare(Command command) {
    command.Positionals("CASE", paths_, "Case files that fail, or folders of them");
    command.Path("--known", "FILE", file_, "The file to add to (known.json)");
    command.Text("--name", "NAME", name_, "The rule's name (the case's)");
    command.Text("--reason", "TEXT", reason_, "Why it is accepted (the trigger, in words)");
    command.Text("--link", "URL", link_, "Where it is tracked");
    reader_.Declare(command);
  }

  Result<Exit> Run() const {
    const std::stop_token stop = StopOnSignals();
    const fs::path path = file_.value_or("known.json");
    auto cases = LoadCases(std::vector<fs::path>(paths_.begin(), paths_.end()));
    if (!cases) return Forward(cases);
    if (cases->empty()) return BadArgument("there is no case to add");
    for (const SavedCase& saved : *cases) {
      if (saved.is_private)
        return BadArgument(Escape(saved.path.string()) +
                           " is private, and a rule would hold some of its bytes");
    }
    Result<KnownFile> file = KnownFile::Open(path);
    if (!file) return Forward(file);
    Result<std::unique_ptr<Subject>> subject = reader_.Start();
    if (!subject) return Forward(subject);

    std::string text;
    std::unique_ptr<Checker> checker;
    for (const SavedCase& saved : *cases) {
      if (!checker || checker->format().name() != saved.value.format) {
        Result<std::unique_ptr<Format>> format =
            ChooseFormat(**subject, {}, GrammarOf(saved, **subject));
        if (!format && format.error().cause == ErrorCause::kBrokenSubject)
          return Broken(format.error().message);
        if (!format) return Forward(format);
        checker = std::make_unique<Checker>(**subject, std::move(*format));
      }
      const Verdict verdict = checker->Check(saved.value);
      if (stop.stop_requested()) return Exit::kInterrupted;
      if (verdict.status == Verdict::Status::kBroken) return Broken(verdict.message);
      if (verdict.failures.empty()) {
        const std::string why = verdict.message.empty() ? "" : ": " + verdict.message;
        return tl::unexpected(
            InFile(saved.path, BadArgument("it does not fail on this reader" + why).value()));
      }
      for (const Failure& failure : verdict.failures) {
        const std::string name =
            name_.value_or(saved.name.empty() ? saved.path.stem().string() : saved.name);
        Result<std::string> added =
            file->Add(*checker, failure, {name, reason_.value_or(""), link_.value_or("")}, stop);
        if (stop.stop_requested()) return Exit::kInterrupted;
        if (!added) return Forward(added);
        text += fmt::format("{}: {}\n", Escape(saved.path.string()), Printable(*added));
      }
    }
    if (Result<void> written = file->Save(); !written) return Forward(written);
    return Print(text).map([] { return Exit::kPassed; });
  }

 private:
  static std::string GrammarOf(const SavedCase& saved, const Subject& subject) {
    constexpr std::string_view kPrefix = "grammar:";
    const bool named =
        saved.value.format.starts_with(kPrefix) && subject.capabilities().grammar.empty();
    return named ? saved.value.format.substr(kPrefix.size()) : "";
  }

  static Exit Broken(const std::string& why) {
    Tell(why);
    return Exit::kBroken;
  }

  std::vector<std::string> paths_;
  std::optional<fs::path> file_;
  std::optional<std::string> name_;
  std::optional<std::string> reason_;
  std::optional<std::string> link_;
  ChosenReader reader_;
};

}  // namespace

void AddKnown(Command root) {
  const std::string example = "splitcheck known add case.json --known known.json --reader duckdb";
  root.Subcommand("known", "Look after a file of known failures", example)
      .Add<KnownAdd>("add", "Write the rule for a case's trigger", example);
}

}  // namespace splitcheck::cli
