#include "libfuzzer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>

#include "folders.h"
#include "splitcheck/properties/child.h"
#include "splitcheck/properties/files.h"

namespace splitcheck::fuzz {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kLongestMinimizing(30);

std::string ArtifactFlag(const fs::path& folder) {
  return "-artifact_prefix=" + (folder / "").string();
}

// A path that cannot be taken for a flag.
std::string Operand(const fs::path& path) {
  return path.string().starts_with('-') ? "./" + path.string() : path.string();
}

// The user's own options come last, so they win.
std::string SanitizerOptions(const char* variable, std::string_view defaults) {
  const char* const users = std::getenv(variable);
  return fmt::format("{}={}{}{}", variable, defaults, users != nullptr ? ":" : "",
                     users != nullptr ? users : "");
}

// What the control file of a merge says. It lists the inputs, and then has a STARTED line before
// each one runs and an FT line, with its coverage, after it.
struct MergeProgress {
  std::size_t inputs = 0;
  std::size_t started = 0;
  bool has_coverage = false;
  std::vector<fs::path> unfinished;
  bool last_is_unfinished = false;
};

MergeProgress ReadMergeProgress(const fs::path& control_file) {
  MergeProgress progress;
  std::ifstream lines(control_file);
  std::string line;
  std::getline(lines >> progress.inputs >> line, line);
  std::vector<std::string> names(progress.inputs);
  for (std::string& name : names) std::getline(lines, name);
  while (std::getline(lines, line)) {
    if (line.starts_with("STARTED ") && progress.started < names.size()) {
      progress.unfinished.emplace_back(names[progress.started++]);
      progress.last_is_unfinished = true;
    } else if (line.starts_with("FT ") && std::exchange(progress.last_is_unfinished, false)) {
      progress.unfinished.pop_back();
      progress.has_coverage |= std::ranges::count(line, ' ') > 1;
    }
  }
  return progress;
}

}  // namespace

Result<FuzzerRun> LibFuzzer::Run(const std::vector<std::string>& arguments, const Watcher& watch,
                                 std::vector<std::string> environment,
                                 const fs::path& profile) const {
  if (stop_.stop_requested()) return FuzzerRun{.stopped = true};
  // A program that crashes cannot remove its files, so it gets a folder that goes with the run.
  Result<TemporaryFolder> folder = TemporaryFolder::Make();
  if (!folder) return Forward(folder);
  std::vector<std::string> command = InputCommand({}, /*limited=*/true);
  command[0] = folder->ShellSafeNameFor(command[0]);
  command.insert(command.end(), {ArtifactFlag(folder->shell_safe_path()), "-close_fd_mask=1"});
  command.insert(command.end(), arguments.begin(), arguments.end());
  environment.insert(
      environment.end(),
      {"TMPDIR=" + folder->shell_safe_path().string(), "LLVM_PROFILE_FILE=" + profile.string(),
       SanitizerOptions("ASAN_OPTIONS",
                        "print_legend=0:quarantine_size_mb=16:malloc_context_size=8"),
       SanitizerOptions("UBSAN_OPTIONS", "print_stacktrace=1:halt_on_error=1"),
       SanitizerOptions("TSAN_OPTIONS", "halt_on_error=1")});
  Result<std::unique_ptr<Child>> spawned = Child::Spawn(command, environment);
  if (!spawned) return tl::unexpected(InFile(program_.binary, spawned.error()));
  Child& child = **spawned;

  FuzzerRun run;
  Child::Wait wait = Child::Wait::kTimeout;
  for (bool going = true; going && wait == Child::Wait::kTimeout;) {
    wait = child.WaitForEnd(std::chrono::milliseconds(250));
    child.output().clear();
    run.started = run.started || ShowsStart(child.errors());
    going = (!watch || watch(child.errors())) && !stop_.stop_requested();
  }
  run.log = std::exchange(child.errors(), "");
  // A service manager signals every process of a job, and not only the first.
  run.stopped = wait != Child::Wait::kEnded ||
                run.log.find("libFuzzer: run interrupted") != std::string::npos;
  const bool is_explained = ShowsFailure(run.log);
  run.failed = run.stopped
                   ? is_explained
                   : child.exit_status() != 0 || child.signal() != 0 || !ShowsCompletion(run.log);
  if (run.failed && run.started && !is_explained) {
    run.log += "The program ended early: " + child.DescribeEnd() + ".\n";
  }
  return run;
}

Result<FuzzerRun> LibFuzzer::RunCorpus(const fs::path& corpus, std::uint64_t longest_input,
                                       std::vector<std::string> arguments, const Watcher& watch,
                                       const fs::path& profile) const {
  // libFuzzer does not notice a full disk, so the failing input comes back through memory.
  Result<Descriptor> artifact = MakeMemoryFile(0);
  if (!artifact) return Forward(artifact);
  Result<Descriptor> record = MakeMemoryFile(sizeof(RunRecord) + longest_input);
  if (!record) return Forward(record);
  arguments.insert(arguments.end(),
                   {fmt::format("-max_len={}", longest_input), "-report_slow_units=100000",
                    "-exact_artifact_path=" + PathOf(*artifact).string(), Operand(corpus)});
  Result<FuzzerRun> run =
      Run(arguments, watch, {fmt::format("{}={}", kRunRecordVariable, PathOf(*record).string())},
          profile);
  if (!run) return run;
  if (run->failed && !run->started && !ShowsFailure(run->log)) return DidNotStart(run->log);

  Result<std::string> recorded = ReadWholeFile(PathOf(*record));
  if (!recorded) return Forward(recorded);
  std::memcpy(&run->record, recorded->data(), sizeof(RunRecord));
  if (run->log.find("Test unit written to " + PathOf(*artifact).string()) != std::string::npos) {
    Result<std::string> input = ReadWholeFile(PathOf(*artifact));
    if (!input) return Forward(input);
    run->failed = true;
    run->failing_inputs = {std::move(*input)};
  } else if (run->failed && run->record.is_running_input != 0) {
    run->failing_inputs = {recorded->substr(sizeof(RunRecord), run->record.input_size)};
  }
  return run;
}

Result<FuzzerRun> LibFuzzer::Fuzz(const fs::path& corpus, std::uint64_t longest_input,
                                  std::chrono::seconds time, const Watcher& watch) const {
  // Without -len_control, a custom mutator turns the slow growth of inputs off.
  std::vector<std::string> arguments = {fmt::format("-max_total_time={}", time.count()),
                                        "-len_control=100", "-entropic_scale_per_exec_time=1",
                                        "-print_final_stats=1", "-print_funcs=0"};
  if (fs::exists(program_.dictionary())) {
    arguments.push_back("-dict=" + program_.dictionary().string());
  }
  return RunCorpus(corpus, longest_input, std::move(arguments), watch, "/dev/null");
}

Result<FuzzerRun> LibFuzzer::Profile(const fs::path& corpus, const fs::path& profile) const {
  return RunCorpus(corpus, LargestFileUnder(corpus) + 1, {"-runs=0"}, {}, profile);
}

Result<FuzzerRun> LibFuzzer::RunOne(const fs::path& input) const {
  Result<FuzzerRun> run = Run({Operand(input)});
  if (run && run->failed && !run->started && !ShowsFailure(run->log)) return DidNotStart(run->log);
  return run;
}

Result<LibFuzzer::Merged> LibFuzzer::Merge(const fs::path& into, std::span<const fs::path> from,
                                           Keep keep) const {
  Result<TemporaryFolder> folder = TemporaryFolder::Make();
  if (!folder) return Forward(folder);
  const fs::path control_file = folder->shell_safe_path() / "control";
  std::vector<std::string> arguments = {"-merge=1", "-merge_control_file=" + control_file.string(),
                                        folder->ShellSafeNameFor(into)};
  if (keep == Keep::kEveryEdge) {
    arguments[0] = "-set_cover_merge=1";
    arguments.emplace_back("-use_counters=0");
  }
  std::uint64_t longest_input = 0;
  for (const fs::path& source : from) {
    const std::uint64_t largest = LargestFileUnder(source);
    if (largest > 0) arguments.push_back(folder->ShellSafeNameFor(source));
    longest_input = std::max(longest_input, largest);
  }
  if (longest_input == 0) return Merged{.is_whole = true};
  arguments.push_back(fmt::format("-max_len={}", longest_input));

  // libFuzzer skips an input that ends the process, and exits 0. It even leaves the rest unrun if
  // the input exits 0. So the control file is the judge, and the merge is resumed until it is done.
  Merged merged;
  MergeProgress progress;
  bool stopped = false;
  do {
    Result<FuzzerRun> run = Run(arguments);
    if (!run) return Forward(run);
    stopped = run->stopped;
    const std::size_t started_before = progress.started;
    progress = ReadMergeProgress(control_file);
    if (!stopped && progress.started == started_before) return DidNotStart(run->log);
    if (!ShowsFailure(merged.log)) merged.log = std::move(run->log);
  } while (!stopped && progress.started < progress.inputs);

  // The input that was running when the merge was stopped is not known to fail.
  if (stopped && progress.last_is_unfinished) progress.unfinished.pop_back();
  for (const fs::path& file : progress.unfinished) {
    Result<std::string> input = ReadWholeFile(file);
    if (!input) return Forward(input);
    merged.failing_inputs.push_back(std::move(*input));
  }
  merged.is_whole = !stopped && progress.has_coverage;
  return merged;
}

Result<LibFuzzer::Minimized> LibFuzzer::Minimize(const fs::path& input,
                                                 const LoggedFailure& failure) const {
  Result<std::string> original = ReadWholeFile(input);
  if (!original) return Forward(original);
  Minimized minimized{.input = std::move(*original)};
  if (failure.cause.empty()) return minimized;
  Result<TemporaryFolder> steps = TemporaryFolder::Make();
  Result<TemporaryFolder> names = TemporaryFolder::Make();
  if (!steps || !names) return Forward(steps ? names : steps);
  const auto deadline = Clock::now() + kLongestMinimizing;
  Result<FuzzerRun> run =
      Run({"-minimize_crash=1", "-runs=20000", ArtifactFlag(steps->shell_safe_path()),
           names->ShellSafeNameFor(input)},
          [&](const std::string&) { return Clock::now() < deadline; });
  if (!run) return Forward(run);

  // libFuzzer takes any smaller input that fails in any way, so its steps are run again.
  std::multimap<std::uint64_t, fs::path> by_size;
  for (const fs::path& step : FilesIn(steps->path())) by_size.emplace(fs::file_size(step), step);
  for (const auto& [size, step] : by_size) {
    if (size >= minimized.input.size() || Clock::now() > deadline + kLongestMinimizing) break;
    if (run = RunOne(step); !run) return Forward(run);
    if (!run->failed) continue;
    Result<std::string> bytes = ReadWholeFile(step);
    if (!bytes) return Forward(bytes);
    if (FailureIn(run->log).HasSameCauseAs(failure)) {
      minimized.input = std::move(*bytes);
    } else {
      minimized.other_faults.push_back(std::move(*bytes));
    }
  }
  return minimized;
}

std::vector<std::string> LibFuzzer::InputCommand(const fs::path& input, bool limited) const {
  std::vector<std::string> command = {program_.binary};
  if (limited) {
    command.push_back(fmt::format("-timeout={}", limits_.time.count()));
    command.push_back(fmt::format("-rss_limit_mb={}", limits_.megabytes));
  }
  if (!input.empty()) command.push_back(Operand(input));
  return command;
}

std::vector<std::string> LibFuzzer::AdapterCommand(bool limited) const {
  if (!limited) return {program_.binary, "--adapter"};
  // A program that is not built on our library ignores --adapter, and -runs=0 then ends it.
  return {"env",
          SanitizerOptions("ASAN_OPTIONS",
                           fmt::format("symbolize=0:print_legend=0:hard_rss_limit_mb={0}:"
                                       "max_allocation_size_mb={0}",
                                       limits_.megabytes)),
          SanitizerOptions("UBSAN_OPTIONS", "symbolize=0:halt_on_error=1"),
          "LLVM_PROFILE_FILE=/dev/null",
          program_.binary,
          "--adapter",
          "-runs=0"};
}

tl::unexpected<Error> LibFuzzer::DidNotStart(std::string_view log) const {
  constexpr std::size_t kShown = 2000;
  log.remove_prefix(log.size() - std::min(log.size(), kShown));
  return BadArgument(fmt::format("{} ended before it ran an input; is it a libFuzzer program?{}{}",
                                 program_.binary.string(), log.empty() ? "" : "\n", log));
}

}  // namespace splitcheck::fuzz
