#include "fuzz/campaign/engine.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz/campaign/folders.h"
#include "properties/subjects/child.h"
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

}  // namespace

Result<EngineRun> Engine::Run(std::vector<std::string> arguments, const Watcher& watch,
                              const fs::path& profile) const {
  // A program that crashes cannot remove its files, so it gets a folder that goes with the run.
  Result<ScratchFolder> scratch = ScratchFolder::Make();
  if (!scratch) return Forward(scratch);
  std::vector<std::string> command = InputCommand({}, /*limited=*/true);
  command[0] = scratch->PlainNameFor(command[0]);
  command.push_back(ArtifactFlag(scratch->plain_path()));
  command.emplace_back("-close_fd_mask=1");
  command.insert(command.end(), arguments.begin(), arguments.end());
  const std::vector<std::string> environment = {
      "TMPDIR=" + scratch->plain_path().string(), "LLVM_PROFILE_FILE=" + profile.string(),
      "ASAN_OPTIONS=print_legend=0:quarantine_size_mb=16:malloc_context_size=8",
      "UBSAN_OPTIONS=print_stacktrace=1:halt_on_error=1"};
  Result<std::unique_ptr<Child>> child = Child::Spawn(command, environment);
  if (!child) return tl::unexpected(InFile(program_.binary, child.error()));

  Child::Wait wait = Child::Wait::kTimeout;
  for (bool going = true; going && wait == Child::Wait::kTimeout;) {
    wait = (*child)->WaitForEnd(std::chrono::milliseconds(250));
    (*child)->output().clear();
    going = !watch || watch((*child)->errors());
  }
  return EngineRun{.failed = (*child)->exit_status() != 0 || (*child)->signal() != 0,
                   .stopped = wait != Child::Wait::kEnded,
                   .log = std::move((*child)->errors())};
}

Result<EngineRun> Engine::Fuzz(const fs::path& corpus, std::chrono::seconds time,
                               const Watcher& watch) const {
  // libFuzzer does not notice when a write fails, so the failing input comes back through memory.
  const int memory = memfd_create("input", MFD_CLOEXEC);
  if (memory < 0) return SystemFailure("memfd_create");
  const std::string failing = fmt::format("/proc/{}/fd/{}", getpid(), memory);
  // A custom mutator turns the slow growth of inputs off, and long inputs are slow.
  std::vector<std::string> arguments = {fmt::format("-max_total_time={}", time.count()),
                                        fmt::format("-max_len={}", kLongestInput),
                                        "-len_control=100",
                                        "-entropic_scale_per_exec_time=1",
                                        "-print_final_stats=1",
                                        "-print_funcs=0",
                                        "-report_slow_units=100000",
                                        "-exact_artifact_path=" + failing,
                                        Operand(corpus)};
  if (fs::exists(program_.dictionary())) {
    arguments.push_back("-dict=" + program_.dictionary().string());
  }
  Result<EngineRun> run = Run(std::move(arguments), watch);
  if (run && run->log.find("Test unit written to " + failing) != std::string::npos) {
    run->failing_input = ReadWholeFile(failing).value_or("");
  }
  close(memory);
  return run;
}

Result<EngineRun> Engine::RunOne(const fs::path& input) const { return Run({Operand(input)}); }

Result<EngineRun> Engine::Merge(const fs::path& into, std::span<const fs::path> from,
                                const fs::path& artifacts, Keep keep) const {
  Result<ScratchFolder> names = ScratchFolder::Make();
  if (!names) return Forward(names);
  std::vector<std::string> arguments = {"-merge=1", ArtifactFlag(names->PlainNameFor(artifacts)),
                                        names->PlainNameFor(into)};
  if (keep == Keep::kEveryEdge) {
    arguments[0] = "-set_cover_merge=1";
    arguments.emplace_back("-use_counters=0");
  }
  bool any_input = false;
  for (const fs::path& folder : from) {
    if (FilesIn(folder).empty()) continue;
    arguments.push_back(names->PlainNameFor(folder));
    any_input = true;
  }
  if (!any_input) return EngineRun{};
  return Run(std::move(arguments)).map([&](EngineRun run) {
    // It exits 0 even if it could run no input at all.
    run.failed |= FilesIn(into).empty() && FilesIn(artifacts).empty();
    return run;
  });
}

Result<std::string> Engine::Minimize(const fs::path& input) const {
  Result<ScratchFolder> scratch = ScratchFolder::Make();
  if (!scratch) return Forward(scratch);
  const fs::path smallest = scratch->plain_path() / "smallest";
  fs::copy_file(input, smallest);
  const auto deadline = Clock::now() + kLongestMinimizing;
  return Run({"-minimize_crash=1", "-runs=20000", "-exact_artifact_path=" + smallest.string(),
              scratch->PlainNameFor(input)},
             [&](std::string_view) { return Clock::now() < deadline; })
      .and_then([&](const EngineRun&) { return ReadWholeFile(smallest); });
}

Result<EngineRun> Engine::Profile(const fs::path& corpus, const fs::path& profile) const {
  return Run({"-runs=0", Operand(corpus)}, {}, profile);
}

std::vector<std::string> Engine::InputCommand(const fs::path& input, bool limited) const {
  std::vector<std::string> command = {program_.binary};
  if (limited) {
    command.push_back(fmt::format("-timeout={}", limits_.time.count()));
    command.push_back(fmt::format("-rss_limit_mb={}", limits_.megabytes));
  }
  if (!input.empty()) command.push_back(Operand(input));
  return command;
}

std::vector<std::string> Engine::AdapterCommand(bool limited) const {
  if (!limited) return {program_.binary, "--adapter"};
  // A program that is not built on our library ignores --adapter, and -runs=0 then ends it.
  return {"env",
          fmt::format("ASAN_OPTIONS=symbolize=0:print_legend=0:hard_rss_limit_mb={0}:"
                      "max_allocation_size_mb={0}",
                      limits_.megabytes),
          "UBSAN_OPTIONS=symbolize=0:halt_on_error=1",
          "LLVM_PROFILE_FILE=/dev/null",
          program_.binary,
          "--adapter",
          "-runs=0"};
}

}  // namespace splitcheck::fuzz
