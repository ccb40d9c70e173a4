#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/fuzz_programs.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/quantities.h"

namespace splitcheck::cli {
namespace {

namespace fs = std::filesystem;

// Whether `file` is one that the campaign reads, or lies in a folder whose files it reads.
bool IsInputOf(const fuzz::CampaignConfig& config, const fs::path& file) {
  std::vector<fs::path> inputs = {config.out / "work", config.out / "cases"};
  for (const fuzz::Program& program : config.programs) {
    inputs.insert(inputs.end(),
                  {program.binary, program.seeds(), program.dictionary(), program.regressions()});
  }
  const auto resolved = [](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path));
  };
  return std::ranges::any_of(inputs, [&](const fs::path& input) {
    return *resolved(file).lexically_relative(resolved(input)).begin() != "..";
  });
}

class Fuzz {
 public:
  void Declare(Command command) {
    command.Positionals("TARGET", targets_,
                        "Bundled targets by name, or libFuzzer programs by path (all bundled ones)",
                        /*required=*/false);
    command.Duration("--budget", budget_, "How long to fuzz (1h)");
    command.Number("--jobs", "N", jobs_, "Programs at work at once (all cores)");
    command.Path("--corpus", "DIR", corpus_, "Seeds, dictionaries and regressions (corpus)");
    command.Path("--out", "DIR", out_,
                 "For failing cases, the working corpus and the summary (splitcheck-fuzz)");
    command.Duration("--timeout", timeout_, "An input that takes longer is a finding (10s)");
    command.Number("--memory", "SIZE", memory_, "An input that takes more is a finding (2GiB)",
                   std::uint64_t{64} << 20);
    command.Flag("--json", json_, "Print JSON in place of text");
    command.Path("--html", "FILE", html_, "Write the page here as well");
  }

  Result<Exit> Run() {
    if (jobs_ > kMostJobs) return BadArgument("--jobs takes up to 1024");
    Result<std::vector<fuzz::Program>> programs = FindPrograms(targets_, corpus_);
    if (!programs) return Forward(programs);
    fuzz::CampaignConfig config{.programs = std::move(*programs),
                                .jobs = jobs_.value_or(UsableCores()),
                                .out = out_.value_or("splitcheck-fuzz"),
                                .on_progress = std::bind_front(&Fuzz::Show, this)};
    if (budget_) config.budget = *budget_;
    if (timeout_) config.limits.time = std::chrono::ceil<std::chrono::seconds>(*timeout_);
    if (memory_) config.limits.megabytes = *memory_ >> 20;
    if (html_ && IsInputOf(config, *html_)) {
      return BadArgument("--html " + html_->string() + " would overwrite an input of the campaign");
    }

    config.stop = StopOnSignals();
    Result<fuzz::Summary> summary = fuzz::RunCampaign(config);
    status_.Clear();
    if (!summary) return Forward(summary);
    Tell(summary->error.value_or("the page is " + (config.out / "summary.html").string()));
    // One form that cannot be written must not cost the other.
    Result<void> page = html_ ? WriteFileAtomically(*html_, RenderHtml(*summary)) : Result<void>();
    Result<void> printed = Print(json_ ? RenderJson(*summary) : RenderText(*summary));
    if (!page || !printed) return Forward(page ? printed : page);
    constexpr std::array kExits = {Exit::kViolation, Exit::kBadInput, Exit::kInterrupted,
                                   Exit::kUntested, Exit::kPassed};
    return kExits.at(static_cast<std::size_t>(summary->verdict()));
  }

 private:
  void Show(const fuzz::Summary& summary) {
    const std::uint64_t executions = summary.executions();
    std::uint64_t edges = 0;
    for (const fuzz::TargetProgress& target : summary.targets) edges += target.edges();
    const auto seconds = static_cast<std::uint64_t>(summary.seconds);
    status_.Show(fmt::format("{}:{:02}:{:02}, {}, {}, {}", seconds / 3600, seconds / 60 % 60,
                             seconds % 60,
                             executions == 0 ? "replaying" : Counted(executions, "execution"),
                             Counted(edges, "edge"), Counted(summary.findings.size(), "finding")));
  }

  std::vector<std::string> targets_;
  std::optional<std::chrono::duration<double>> budget_;
  std::optional<std::chrono::duration<double>> timeout_;
  std::optional<std::uint64_t> jobs_;
  std::optional<std::uint64_t> memory_;
  std::optional<fs::path> corpus_;
  std::optional<fs::path> out_;
  std::optional<fs::path> html_;
  bool json_ = false;
  StatusLine status_;
};

}  // namespace

void AddFuzz(Command root) {
  root.Add<Fuzz>("fuzz", "Run fuzzers on all cores, and sum up what they find",
                 "splitcheck fuzz --budget 8h");
}

}  // namespace splitcheck::cli
