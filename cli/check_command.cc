#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <random>

#include "cli/check_file.h"
#include "cli/chosen_reader.h"
#include "cli/console.h"
#include "cli/input.h"
#include "cli/input_flags.h"
#include "cli/installed_files.h"
#include "cli/report_flags.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/cancellation.h"
#include "splitcheck/properties/grammar_format.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/properties/search.h"

namespace splitcheck::cli {
namespace {

namespace fs = std::filesystem;

Result<Shard> ParseShard(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto index = ParseSize(text.substr(0, slash));
  const auto count = ParseSize(slash == std::string_view::npos ? "" : text.substr(slash + 1));
  if (!index || !count || *index == 0 || *index > *count || *count > 1'000'000) {
    return BadArgument("it must be K/N, with K from 1 to N, and N up to a million");
  }
  return Shard{*index, *count};
}

std::string ListGrammars() {
  std::string text;
  for (const BundledGrammar& grammar : BundledGrammars()) {
    text += fmt::format("{:<14} {}\n", grammar.name, grammar.summary());
  }
  const fs::path folder = AdaptersFolder().parent_path() / "grammars";
  return text + "\nTheir files, to copy and change, are in " + ShownPath(folder) + "\n";
}

class Check {
 public:
  void Declare(Command command) {
    file_.Declare(command);
    command.Text("--grammar", "NAME|FILE", grammar_,
                 "Make the files from an ABNF grammar; `list` names the bundled ones");
    command.Duration("--budget", budget_,
                     "How long to search (10s; with --file and an adapter, 30s)");
    command.Number("--cases", "N", config_.max_cases,
                   "Search by a count of cases, which repeats exactly with one job");
    command.Number("--seed", "N", seed_, "The random seed (a new one, which is printed)", 0);
    command.Flag("--first", config_.first, "Stop at the first failure");
    command.Number("--exhaustive", "N", exhaustive_,
                   "Only every string of up to N tokens, under every partition", 0);
    command.Repeated("--option", "NAME=VALUE", std::bind_front(&InputFlags::Pin, &input_),
                     "Pin an option or a setting in place of varying it; NAME= is its default");
    command.Repeated(
        "--regressions", "PATH",
        [this](std::string_view path) { return regressions_.emplace_back(path), Result<void>(); },
        "Saved cases to check first (corpus/regressions, if it exists)");
    DeclareKnown(command, config_.known, &known_path_);
    command.Flag("--fail-stale", fail_stale_, "Do not pass if a known failure never matched");
    command.Path("--out", "DIR", out_, "Where failing cases are saved (splitcheck-out)");
    command.Number(
        "--jobs", "N", jobs_,
        "Readers at work at once (one a core, up to 4 for a bundled engine; 1 for your own)");
    const auto set_shard = [this](std::string_view text) {
      return ParseShard(text).map([&](Shard shard) { config_.shard = shard; });
    };
    command.Value("--shard", "K/N", set_shard,
                  "Do one part of the search; `merge` joins the parts' JSON");
    reader_.Declare(command);
    reports_.Declare(command);
    input_.Declare(command);
  }

  Result<Exit> Run() {
    if (reader_.wants_list())
      return ListReaders().and_then(Print).map([] { return Exit::kPassed; });
    if (grammar_ == "list") return Print(ListGrammars()).map([] { return Exit::kPassed; });
    if (grammar_ == "") return BadArgument("--grammar needs a name or a file");
    if (fail_stale_ && !known_path_) return BadArgument("--fail-stale needs --known");
    config_.grammar = grammar_.value_or("");
    std::vector<fs::path> inputs = reader_.Files();
    for (const std::optional<fs::path>& input : {file_.path(), known_path_}) {
      if (input) inputs.push_back(*input);
    }
    if (!config_.grammar.empty()) inputs.emplace_back(config_.grammar);
    if (auto safe = reports_.CheckNoneIs(inputs); !safe) return Forward(safe);
    config_.stop = StopOnSignals();
    const Cancellation cancellation(config_.stop);
    config_.on_finding = std::bind_front(&Check::Save, this);
    config_.on_progress = [this](const Report& report) {
      status_.Show(fmt::format(
          "{:.0f} s, {}, {}, {}", report.seconds, Counted(report.cases, "case"),
          Counted(report.split_reads, "split read"), Counted(report.findings.size(), "failure")));
    };
    status_.Show("starting the reader");
    Result<Report> report = input_.SplitSize().and_then([&](std::optional<std::uint64_t> size) {
      return file_.given() ? CheckRealFile() : CheckGenerated(size);
    });
    status_.Clear();
    if (!report) return Forward(report);
    for (const KnownMatches& known : report->known) {
      if (!fail_stale_ || known.matches != 0 || report->incomplete) continue;
      report->incomplete = "The known failure " + Escape(known.rule.name) +
                           " did not show, and --fail-stale asks that each does.";
    }
    return reports_.Publish(*report);
  }

 private:
  void Save(Finding& finding) {
    if (!finding.has_case) return;
    if (finding.case_path.empty()) {
      SavedCase failing = AsSavedCase(finding.failure);
      failing.is_private = finding.is_private;
      Result<fs::path> saved = SaveCase(failing, out_.value_or("splitcheck-out"));
      if (!saved) {
        status_.Clear();
        return Tell("a failing case could not be saved (see --out): " + saved.error().message);
      }
      finding.case_path = std::move(*saved);
    }
    finding.replay_command = reader_.ReplayCommand(finding.case_path);
  }

  // A user's own reader may not bear a second copy of itself. Each copy of an engine takes memory.
  std::uint64_t UsualJobs() const {
    constexpr std::uint64_t kMostEngines = 4;
    if (reader_.is_reference()) return UsableCores();
    return reader_.is_bundled() && !config_.max_cases ? std::min(UsableCores(), kMostEngines) : 1;
  }

  Result<Report> CheckGenerated(std::optional<std::uint64_t> split_size) {
    if (split_size) return BadArgument("a split size needs --file; the search tries its own");
    if (jobs_ > kMostJobs) return BadArgument("--jobs takes up to 1024");
    Result<SubjectFactory> factory = reader_.Factory();
    if (!factory) return Forward(factory);
    if (regressions_.empty() && fs::is_directory(kUsualRegressions)) {
      regressions_ = {kUsualRegressions};
    }
    Result<std::vector<SavedCase>> regressions = LoadCases(regressions_);
    if (!regressions) return Forward(regressions);
    std::vector<fs::path> inputs;
    std::ranges::transform(*regressions, std::back_inserter(inputs), &SavedCase::path);
    if (auto safe = reports_.CheckNoneIs(inputs); !safe) return Forward(safe);
    if (config_.shard.index == 1) config_.regressions = std::move(*regressions);

    if (budget_ || exhaustive_ || config_.max_cases) config_.budget = budget_;
    if (exhaustive_) config_.stages = {Stage::kExhaustive};
    config_.exhaustive_length = exhaustive_;
    config_.seed = seed_.value_or(std::random_device()());
    config_.pins = input_.pins();
    config_.jobs = jobs_.value_or(UsualJobs());
    config_.remote = reader_.is_adapter();
    // Large cases come and go all the time, and fetching their pages afresh is a fifth of the work.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    return Search(*factory, config_);
  }

  Result<Report> CheckRealFile() {
    if (exhaustive_ || config_.max_cases || config_.shard.count > 1 || !regressions_.empty()) {
      return BadArgument("--file does not go with --exhaustive, --cases, --shard or --regressions");
    }
    return file_.Check(reader_, input_, budget_, out_.value_or("splitcheck-out"), config_);
  }

  SearchConfig config_;
  FileFlags file_;
  std::optional<std::string> grammar_;
  std::optional<fs::path> out_;
  std::optional<fs::path> known_path_;
  bool fail_stale_ = false;
  std::vector<fs::path> regressions_;
  std::optional<std::chrono::duration<double>> budget_;
  std::optional<std::uint64_t> seed_;
  std::optional<std::uint64_t> exhaustive_;
  std::optional<std::uint64_t> jobs_;
  ChosenReader reader_;
  ReportFlags reports_;
  InputFlags input_;
  StatusLine status_;
};

}  // namespace

void AddCheck(Command root) {
  root.Add<Check>("check", "Search for a file and a split that a reader gets wrong",
                  "splitcheck check --budget 30s -- python3 my_adapter.py");
}

}  // namespace splitcheck::cli
