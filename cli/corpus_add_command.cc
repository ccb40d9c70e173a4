#include <strings.h>

#include "cli/chosen_reader.h"
#include "cli/console.h"
#include "cli/fuzz_programs.h"
#include "cli/input.h"
#include "splitcheck/fuzz/case_bytes.h"
#include "splitcheck/fuzz/corpus.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/cancellation.h"
#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/real_files.h"
#include "splitcheck/reader/sniff.h"

namespace splitcheck::cli {
namespace {

namespace fs = std::filesystem;

// For a file that passes, and so cannot be shrunk.
constexpr std::uint64_t kLargestKeptFile = std::uint64_t{1} << 20;

class CorpusAdd {
 public:
  void Declare(CLI::App& command) {
    AddPositionals(command, "FILE", files_,
                   "A case file, a libFuzzer artifact, or with --split-size any file");
    AddValue(command, "--name", "NAME", name_, ParseText, "The test's name");
    AddValue(command, "--note", "TEXT", note_, ParseText, "What the case is about");
    AddValue(command, "--corpus", "DIR", corpus_, ParsePath, "Where regressions/ is (corpus)");
    AddValue(command, "--target", "TARGET", target_, ParseText,
             "The fuzz target that an artifact is for, and whose reader shrinks the case");
    command.add_flag("--opaque", opaque_, kOpaqueHelp);
    reader_.Declare(command);
    input_.Declare(command);
  }

  Result<Exit> Run() {
    if (name_ && files_.size() > 1) return BadArgument("--name goes with one file");
    stop_ = StopOnSignals();
    const Cancellation cancellation(stop_);
    for (const fs::path& file : files_) {
      caveats_.clear();
      Result<fuzz::Kept> kept = Add(file);
      if (!kept && stop_.stop_requested()) return Exit::kInterrupted;
      if (!kept) return Forward(kept);
      const char* state = kept->status == fuzz::Kept::Status::kPassed ? "passes"
                          : kept->status == fuzz::Kept::Status::kFailed
                              ? "fails"
                              : "is not one that this reader takes";
      Result<void> printed =
          Print((kept->duplicate ? "Already kept as " : "Kept as ") + Escape(kept->path.string()) +
                ". It " + state + ".\n" + caveats_);
      if (!printed) return Forward(printed);
    }
    return Exit::kPassed;
  }

 private:
  Result<fuzz::Kept> Add(const fs::path& file) {
    Result<std::optional<std::uint64_t>> split_size = input_.SplitSize();
    if (!split_size) return Forward(split_size);
    const bool is_case = !*split_size && strcasecmp(file.extension().c_str(), ".json") == 0;
    const bool is_artifact = !*split_size && !is_case;
    if (!*split_size && (opaque_ || !input_.pins().names.empty()))
      return BadArgument("format flags need --split-size");
    if (!fs::exists(file)) return SystemFailure(file);
    if (!fs::is_regular_file(file)) return BadArgument(file.string() + " is not a regular file");
    if (is_artifact && !target_ && !fuzz::IsNamedByFuzzer(file)) {
      return BadArgument(
          file.string() +
          ": give --split-size if it is data, or --target if it is a fuzzer's input");
    }
    Result<std::optional<fuzz::Program>> program = ProgramFor(file, is_artifact);
    if (!program) return Forward(program);
    auto subject = *program ? fuzz::StartReaderOf(**program) : reader_.Start();
    if (!subject && *program && is_artifact) {
      return fuzz::KeepInput(**program, file, name_.value_or(""), stop_);
    }
    if (!subject) return Forward(subject);

    Result<SavedCase> saved =
        *split_size ? FromData(**subject, file, **split_size)
        : is_case   ? LoadCases({&file, 1}).map([](auto cases) { return cases.at(0); })
                    : FromArtifact(**subject, file);
    if (!saved) return Forward(saved);
    // A leak, for one, shows in the fuzzer and not through its adapter.
    if (is_artifact && *program &&
        Checker(**subject, Probe(**subject).dialect).Check(saved->value).failures.empty()) {
      Result<bool> fails = fuzz::FailsOn(**program, file, stop_);
      if (!fails) return Forward(fails);
      if (*fails) return fuzz::KeepInput(**program, file, name_.value_or(""), stop_);
    }
    const bool is_private = saved->is_private;
    if (name_) saved->name = *name_;
    if (note_) saved->note = *note_;
    Result<fuzz::Kept> kept = fuzz::KeepCase(**subject, std::move(*saved),
                                             corpus_.value_or("corpus") / "regressions", stop_);
    if (!kept) return kept;
    if (kept->flaky) caveats_ += "It did not fail again when it was rerun.\n";
    for (const std::string& other : kept->other_failures) {
      caveats_ += "Another failure was met, which `splitcheck check` would find: " + other + '\n';
    }
    if (is_private) {
      caveats_ += "It keeps real rows of " + Escape(file.string()) +
                  ", so it is private: do not share it unread.\n";
    }
    return kept;
  }

  // An artifact means a different case to each target, so it matters which one wrote it.
  Result<std::optional<fuzz::Program>> ProgramFor(const fs::path& file, bool is_artifact) const {
    if (target_ && !reader_.is_reference())
      return BadArgument("give --target or a reader, not both");
    std::optional<std::string> target = target_;
    if (!target && (!is_artifact || !reader_.is_reference())) return std::nullopt;
    if (!target) target = fuzz::FinderOf(file);
    if (target) {
      return FindPrograms({*target}, corpus_).map([](auto all) { return std::optional(all[0]); });
    }
    for (fuzz::Program& program :
         FindPrograms({}, corpus_).value_or(std::vector<fuzz::Program>())) {
      const bool holds_it = file.parent_path().filename() == program.name;
      if (holds_it || fuzz::FailsOn(program, file, stop_).value_or(false))
        return std::move(program);
    }
    return std::nullopt;
  }

  static Result<SavedCase> FromArtifact(Subject& subject, const fs::path& file) {
    Result<std::string> input = ReadWholeFile(file);
    if (!input) return Forward(input);
    auto checker = fuzz::InputChecker::For(subject);
    if (!checker) return Forward(checker);
    std::optional<Case> decoded = (*checker)->Decode(*input);
    if (!decoded) return BadArgument("the reader's writer makes no file of this input");
    return SavedCase{std::move(*decoded)};
  }

  Result<SavedCase> FromData(Subject& subject, const fs::path& file, std::uint64_t split_size) {
    Result<FileCheck> check = FileCheckFor(file, input_, opaque_, subject.capabilities());
    if (!check) return Forward(check);
    std::optional<SavedCase> failing;
    check->stop = stop_;
    check->on_finding = [&](const Finding& finding) {
      if (finding.stage != "file") return;
      if (finding.flaky || !finding.has_case) {
        caveats_ = "The file itself failed, in a way that the case may not repeat.\n";
      }
      if (!finding.has_case || failing) return;
      failing = {
          .value = finding.failure.failing, .name = file.stem(), .is_private = finding.is_private};
    };
    Result<Report> report = CheckFile(subject, *check);
    if (!report) return Forward(report);
    if (report->broken) return Fail(ErrorCause::kBrokenSubject, 0, *report->broken);
    if (failing) return *failing;
    const Codec codec = check->options.codec;
    Result<std::string> content = OpenFile(file).and_then(
        [](const auto& source) { return ReadBytes(*source, 0, kLargestKeptFile + 1); });
    if (content && content->size() <= kLargestKeptFile && codec != Codec::kNone) {
      content = DecodeHead(*content, codec, kLargestKeptFile + 1);
    }
    if (!content) return Forward(content);
    if (content->size() > kLargestKeptFile) {
      return Fail(ErrorCause::kOverLimit, 0,
                  file.string() + " cannot be shrunk, and is over the limit of 1 MiB");
    }
    return SavedCase{
        .value = {.content = *content,
                  .options = ToSettings(check->options),
                  .splitting = SplitSize{split_size},
                  .format = report->format,
                  .held_to = report->dialect ? HeldTo(*report->dialect) : OwnReadOnly{}},
        .name = file.stem(),
        .is_private = true};
  }

  std::vector<fs::path> files_;
  std::optional<std::string> name_;
  std::optional<std::string> note_;
  std::optional<std::string> target_;
  std::optional<fs::path> corpus_;
  bool opaque_ = false;
  ChosenReader reader_;
  InputFlags input_;
  std::stop_token stop_;
  std::string caveats_;  // Lines to print about the file that is being added.
};

}  // namespace

void AddCorpusAdd(CLI::App& corpus) {
  AddCommand<CorpusAdd>(corpus, "add", "Keep a case as a regression, shrunk if it fails",
                        "splitcheck corpus add orders.csv --split-size 4096 --name cr-at-cut");
}

}  // namespace splitcheck::cli
