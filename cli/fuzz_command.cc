#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/commands.h"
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
  void Declare(CLI::App& command) {
    AddPositionals(command, "TARGET", targets_,
                   "Bundled targets by name, or libFuzzer programs by path (all bundled ones)")
        ->required(false);
    AddValue(command, "--budget", "TIME", config_.budget, ParseDuration, "How long to fuzz (1h)");
    AddValue(command, "--jobs", "N", config_.jobs, AtLeast(1),
             "Programs at work at once (all cores)");
    AddValue(command, "--corpus", "DIR", corpus_, ParsePath,
             "Seeds, dictionaries and regressions (corpus)");
    AddValue(command, "--out", "DIR", config_.out, ParsePath,
             "For failing cases, the working corpus and the summary (splitcheck-fuzz)");
    AddValue(command, "--timeout", "TIME", timeout_, ParseDuration,
             "An input that takes longer is a finding (10s)");
    AddValue(command, "--memory", "SIZE", memory_, AtLeast(64 << 20),
             "An input that takes more is a finding (2GiB)");
    command.add_flag("--json", json_, "Print JSON in place of text");
    AddValue(command, "--html", "FILE", html_, ParsePath, "Write the page here as well");
  }

  Result<Exit> Run() {
    if (config_.jobs > kMostJobs) return BadArgument("--jobs takes up to 1024");
    Result<std::vector<fuzz::Program>> programs = FindPrograms(targets_, corpus_);
    if (!programs) return Forward(programs);
    config_.programs = std::move(*programs);
    if (timeout_) config_.limits.time = std::chrono::ceil<std::chrono::seconds>(*timeout_);
    if (memory_) config_.limits.megabytes = *memory_ >> 20;
    if (html_ && IsInputOf(config_, *html_)) {
      return BadArgument("--html " + html_->string() + " would overwrite an input of the campaign");
    }

    config_.stop = StopOnSignals();
    Result<fuzz::Summary> summary = fuzz::RunCampaign(config_);
    status_.Clear();
    if (!summary) return Forward(summary);
    Tell(summary->error.value_or("the page is " + (config_.out / "summary.html").string()));
    // One form that cannot be written must not cost the other.
    Result<void> page = html_ ? WriteFileAtomically(*html_, RenderHtml(*summary)) : Result<void>();
    Result<void> printed = Print(json_ ? RenderJson(*summary) : RenderText(*summary));
    if (!page || !printed) return Forward(page ? printed : page);
    constexpr std::array kExits = {Exit::kPassed, Exit::kViolation, Exit::kBadInput,
                                   Exit::kUntested, Exit::kInterrupted};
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

  std::vector<fs::path> targets_;
  fuzz::CampaignConfig config_{.jobs = UsableCores(),
                               .out = "splitcheck-fuzz",
                               .on_progress = std::bind_front(&Fuzz::Show, this)};
  std::optional<std::chrono::duration<double>> timeout_;
  std::optional<std::uint64_t> memory_;
  std::optional<fs::path> corpus_;
  std::optional<fs::path> html_;
  bool json_ = false;
  StatusLine status_;
};

}  // namespace

void AddFuzz(CLI::App& root) {
  AddCommand<Fuzz>(root, "fuzz", "Run fuzzers on all cores, and sum up what they find",
                   "splitcheck fuzz --budget 8h");
}

}  // namespace splitcheck::cli
