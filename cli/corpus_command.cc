#include <fmt/core.h>

#include <set>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/fuzz_programs.h"
#include "splitcheck/fuzz/corpus.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/render.h"

namespace splitcheck::cli {

namespace {

namespace fs = std::filesystem;

class CorpusList {
 public:
  void Declare(Command command) { command.Path("--corpus", "DIR", corpus_, "The corpus (corpus)"); }

  Result<Exit> Run() const {
    const fs::path corpus = corpus_.value_or("corpus");
    if (!fs::is_directory(corpus)) return BadArgument("there is no folder " + corpus.string());
    std::string text;
    for (const fs::path& folder : std::set<fs::path>(fs::directory_iterator(corpus), {})) {
      if (!fs::is_directory(folder) || folder.filename() == "dictionaries") continue;
      Result<std::string> listed = List(folder);
      if (!listed) return Forward(listed);
      text += fmt::format("{}: {}", Escape(folder.filename().string()), *listed);
    }
    return Print(text).map([] { return Exit::kPassed; });
  }

 private:
  static Result<std::string> List(const fs::path& folder) {
    Result<std::vector<SavedCase>> cases = LoadCases({&folder, 1});
    if (!cases) return Forward(cases);
    if (cases->empty() && folder.filename() != "regressions") {
      std::uint64_t count = 0;
      std::uint64_t bytes = 0;
      for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.is_regular_file()) ++count, bytes += entry.file_size();
      }
      return fmt::format("{}, {}\n", Counted(count, "fuzzer input"), Counted(bytes, "byte"));
    }
    std::string text = Counted(cases->size(), "case") + '\n';
    for (const SavedCase& saved : *cases) {
      const std::string options = DescribeOptions(saved.value.options);
      text += fmt::format("  {}: {}{}{}\n", Escape(saved.name), Quote(saved.value.content),
                          options.empty() ? "" : " ", options);
      if (!saved.note.empty()) text += fmt::format("      {}\n", Printable(saved.note));
    }
    return text;
  }

  std::optional<fs::path> corpus_;
};

class CorpusPrune {
 public:
  void Declare(Command command) {
    command.Positionals("TARGET", targets_, "As for `fuzz`", /*required=*/false);
    command.Path("--corpus", "DIR", corpus_, "The corpus (corpus)");
    command.Path("--from", "DIR", from_, "Take in what the campaign with this --out has learned");
  }

  Result<Exit> Run() const {
    if (from_ && !fs::is_directory(*from_ / "work")) {
      return BadArgument("no campaign has run in " + from_->string());
    }
    Result<std::vector<fuzz::Program>> programs =
        FindPrograms(targets_, corpus_.value_or("corpus"));
    if (!programs) return Forward(programs);
    const std::stop_token stop = StopOnSignals();
    Exit exit = Exit::kPassed;
    for (const fuzz::Program& program : *programs) {
      Result<fuzz::Pruned> pruned = fuzz::Prune(program, from_, stop);
      if (!pruned && stop.stop_requested())
        return exit == Exit::kPassed ? Exit::kInterrupted : exit;
      if (!pruned) return Forward(pruned);
      if (pruned->fails) exit = Exit::kViolation;
      Result<void> printed =
          Print(pruned->fails ? Escape(program.name) +
                                    ": left alone, since an input fails; `fuzz` shows which\n"
                              : fmt::format("{}: {} before, {} now\n", Escape(program.name),
                                            Counted(pruned->before, "input"), pruned->after));
      if (!printed) return Forward(printed);
    }
    return exit;
  }

 private:
  std::vector<std::string> targets_;
  std::optional<fs::path> corpus_;
  std::optional<fs::path> from_;
};

}  // namespace

void AddCorpus(Command root) {
  Command corpus = root.Subcommand("corpus", "Look after the regressions and the fuzzers' seeds",
                                   "splitcheck corpus list");
  AddCorpusAdd(corpus);
  corpus.Add<CorpusList>("list", "Show the cases and the seeds", "splitcheck corpus list");
  corpus.Add<CorpusPrune>("prune", "Drop the seeds that add no coverage; regressions stay",
                          "splitcheck corpus prune --from splitcheck-fuzz");
}

}  // namespace splitcheck::cli
