#include <fmt/core.h>

#include <set>

#include "cli/commands.h"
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
  void Declare(CLI::App& command) {
    AddValue(command, "--corpus", "DIR", corpus_, ParsePath, "The corpus (corpus)");
  }

  Result<Exit> Run() const {
    if (!fs::is_directory(corpus_)) return BadArgument("there is no folder " + corpus_.string());
    std::string text;
    for (const fs::path& folder : std::set<fs::path>(fs::directory_iterator(corpus_), {})) {
      if (!fs::is_directory(folder) || folder.filename() == "dictionaries") continue;
      Result<std::string> listed = List(folder);
      if (!listed) return Forward(listed);
      text += fmt::format("{}: {}", Escape(folder.filename().string()), *listed);
    }
    return Conclude(text);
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

  fs::path corpus_ = "corpus";
};

class CorpusPrune {
 public:
  void Declare(CLI::App& command) {
    AddPositionals(command, "TARGET", targets_, "As for `fuzz`")->required(false);
    AddValue(command, "--corpus", "DIR", corpus_, ParsePath, "The corpus (corpus)");
    AddValue(command, "--from", "DIR", from_, ParsePath,
             "Take in what the campaign with this --out has learned");
  }

  Result<Exit> Run() const {
    if (from_ && !fs::is_directory(*from_ / "work")) {
      return BadArgument("no campaign has run in " + from_->string());
    }
    Result<std::vector<fuzz::Program>> programs = FindPrograms(targets_, corpus_);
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
  std::vector<fs::path> targets_;
  fs::path corpus_ = "corpus";
  std::optional<fs::path> from_;
};

}  // namespace

void AddCorpus(CLI::App& root) {
  CLI::App& corpus =
      *root.add_subcommand("corpus", "Look after the regressions and the fuzzers' seeds");
  corpus.footer("Example:\n  splitcheck corpus list");
  AddCorpusAdd(corpus);
  AddCommand<CorpusList>(corpus, "list", "Show the cases and the seeds", "splitcheck corpus list");
  AddCommand<CorpusPrune>(corpus, "prune", "Drop the seeds that add no coverage; regressions stay",
                          "splitcheck corpus prune --from splitcheck-fuzz");
}

}  // namespace splitcheck::cli
