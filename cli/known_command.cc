#include <fmt/core.h>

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
  void Declare(CLI::App& command) {
    AddPositionals(command, "CASE", paths_, "Case files that fail, or folders of them");
    AddValue(command, "--known", "FILE", file_, ParsePath, "The file to add to (known.json)");
    AddValue(command, "--name", "NAME", name_, ParseText, "The rule's name (the case's)");
    AddValue(command, "--reason", "TEXT", reason_, ParseText,
             "Why it is accepted (the trigger, in words)");
    AddValue(command, "--link", "URL", link_, ParseText, "Where it is tracked");
    reader_.Declare(command);
  }

  Result<Exit> Run() const {
    const std::stop_token stop = StopOnSignals();
    auto cases = LoadCases(paths_);
    if (!cases) return Forward(cases);
    if (cases->empty()) return BadArgument("there is no case to add");
    for (const SavedCase& saved : *cases) {
      if (saved.is_private)
        return BadArgument(Escape(saved.path.string()) +
                           " is private, and a rule would hold some of its bytes");
    }
    Result<KnownFile> file = KnownFile::Open(file_);
    if (!file) return Forward(file);
    Result<std::unique_ptr<Subject>> subject = reader_.Start();
    if (!subject) return Forward(subject);

    std::string text;
    std::unique_ptr<Checker> checker;
    for (const SavedCase& saved : *cases) {
      if (!checker || checker->format().name() != saved.value.format) {
        Result<std::unique_ptr<Format>> format = ChooseFormatOf(saved.value, **subject);
        if (!format && format.error().cause == ErrorCause::kBrokenSubject)
          return Tell(format.error().message), Exit::kBroken;
        if (!format) return Forward(format);
        checker = std::make_unique<Checker>(**subject, std::move(*format));
      }
      const Verdict verdict = checker->Check(saved.value);
      if (stop.stop_requested()) return Exit::kInterrupted;
      if (verdict.status == Verdict::Status::kBroken) return Tell(verdict.message), Exit::kBroken;
      if (verdict.failures.empty()) {
        const std::string why = verdict.message.empty() ? "" : ": " + verdict.message;
        return tl::unexpected(
            InFile(saved.path, BadArgument("it does not fail on this reader" + why).value()));
      }
      for (const Failure& failure : verdict.failures) {
        const std::string name =
            name_.value_or(saved.name.empty() ? saved.path.stem().string() : saved.name);
        Result<std::string> added = file->Add(*checker, failure, {name, reason_, link_}, stop);
        if (stop.stop_requested()) return Exit::kInterrupted;
        if (!added) return Forward(added);
        text += fmt::format("{}: {}\n", Escape(saved.path.string()), Printable(*added));
      }
    }
    if (Result<void> written = file->Save(); !written) return Forward(written);
    return Conclude(text);
  }

 private:
  std::vector<fs::path> paths_;
  fs::path file_ = "known.json";
  std::optional<std::string> name_;
  std::string reason_;
  std::string link_;
  ChosenReader reader_;
};

}  // namespace

void AddKnown(CLI::App& root) {
  const std::string example = "splitcheck known add case.json --known known.json --reader duckdb";
  CLI::App& known = *root.add_subcommand("known", "Look after a file of known failures");
  known.footer("Example:\n  " + example);
  AddCommand<KnownAdd>(known, "add", "Write the rule for a case's trigger", example.c_str());
}

}  // namespace splitcheck::cli
