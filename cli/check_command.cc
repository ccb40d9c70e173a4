#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <random>

#include "cli/chosen_reader.h"
#include "cli/console.h"
#include "cli/input.h"
#include "cli/input_flags.h"
#include "cli/report_flags.h"
#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/cancellation.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/grammar_format.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/properties/reference_subject.h"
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
  void Declare(CLI::App& command) {
    AddValue(command, "--file", "PATH", file_, ParsePath,
             "Check this real file in place of generated ones");
    command.add_flag("--opaque", opaque_, kOpaqueHelp);
    AddValue(command, "--grammar", "NAME|FILE", grammar_, ParseText,
             "Make the files from an ABNF grammar; `list` names the bundled ones");
    AddValue(command, "--budget", "TIME", budget_, ParseDuration,
             "How long to search (10s; with --file and an adapter, 30s)");
    AddValue(command, "--cases", "N", config_.max_cases, AtLeast(1),
             "Search by a count of cases, which repeats exactly with one job");
    AddValue(command, "--seed", "N", seed_, ParseSize,
             "The random seed (a new one, which is printed)");
    command.add_flag("--first", config_.first, "Stop at the first failure");
    AddValue(command, "--exhaustive", "N", exhaustive_, ParseSize,
             "Only every string of up to N tokens, under every partition");
    AddRepeated(command, "--option", "NAME=VALUE", std::bind_front(&InputFlags::Pin, &input_),
                "Pin an option or a setting in place of varying it; NAME= is its default");
    AddRepeated(
        command, "--regressions", "PATH",
        [this](std::string_view path) { return regressions_.emplace_back(path), Result<void>(); },
        "Saved cases to check first (corpus/regressions, if it exists)");
    DeclareKnown(command, config_.known, &known_path_);
    command.add_flag("--fail-stale", fail_stale_, "Do not pass if a known failure never matched");
    AddValue(command, "--out", "DIR", out_, ParsePath,
             "Where failing cases are saved (splitcheck-out)");
    AddValue(command, "--jobs", "N", jobs_, AtLeast(1),
             "Readers at work at once (one a core, up to 4 for a bundled engine; 1 for your own)");
    AddValue(command, "--shard", "K/N", config_.shard, ParseShard,
             "Do one part of the search; `merge` joins the parts' JSON");
    reader_.Declare(command);
    reports_.Declare(command);
    input_.Declare(command);
  }

  Result<Exit> Run() {
    if (reader_.wants_list())
      return ListReaders().and_then([](const auto& text) { return Conclude(text); });
    if (grammar_ == "list") return Conclude(ListGrammars());
    if (grammar_ == "") return BadArgument("--grammar needs a name or a file");
    if (fail_stale_ && !known_path_) return BadArgument("--fail-stale needs --known");
    config_.grammar = grammar_.value_or("");
    std::vector<fs::path> inputs = reader_.Files();
    for (const std::optional<fs::path>& input : {file_, known_path_}) {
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
      return file_ || opaque_ ? CheckRealFile() : CheckGenerated(size);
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
      Result<fs::path> saved = SaveCase(failing, out_);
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
    if (!file_) return BadArgument("--opaque needs --file");
    // A mistake in the name should not wait for an engine to start.
    if (auto readable = OpenFile(*file_); !readable && *file_ != "-") {
      return tl::unexpected(InFile(*file_, readable.error()));
    }
    auto subject = reader_.is_reference() ? MakeReferenceSubject(Drive::kSize) : reader_.Start();
    if (!subject) return Forward(subject);
    Result<FileCheck> check =
        FileCheckFor(*file_, input_, opaque_ || grammar_, (*subject)->capabilities());
    if (!check) return Forward(check);
    check->budget = budget_;
    if (!reader_.is_reference() && !budget_) check->budget = std::chrono::seconds(30);
    check->known = config_.known;
    check->out = out_;
    check->on_finding = config_.on_finding;
    check->on_progress = config_.on_progress;
    check->stop = config_.stop;
    return CheckFile(**subject, std::move(*check)).map_error(WithHint);
  }

  SearchConfig config_;
  std::optional<fs::path> file_;
  bool opaque_ = false;
  std::optional<std::string> grammar_;
  fs::path out_ = "splitcheck-out";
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

void AddCheck(CLI::App& root) {
  AddCommand<Check>(root, "check", "Search for a file and a split that a reader gets wrong",
                    "splitcheck check --budget 30s -- python3 my_adapter.py");
}

}  // namespace splitcheck::cli
