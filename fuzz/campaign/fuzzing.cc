#include "fuzz/campaign/fuzzing.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "splitcheck/fuzz/case_bytes.h"
#include "splitcheck/properties/files.h"

namespace splitcheck::fuzz {

namespace fs = std::filesystem;

Fuzzing::Fuzzing(std::size_t index, const CampaignConfig& config, const Workspace& workspace,
                 Ledger& ledger)
    : index_(index),
      workspace_(workspace),
      ledger_(ledger),
      engine_(config.programs[index], config.limits),
      folder_(config.out, engine_.program().name),
      triage_(engine_, config, ledger) {}

Result<void> Fuzzing::Replay() {
  const Program& program = engine_.program();
  fs::create_directories(folder_.corpus);
  fs::create_directories(folder_.artifacts);
  fs::remove(folder_.binary_link);
  fs::create_symlink(fs::absolute(program.binary), folder_.binary_link);

  std::vector<fs::path> folders;
  if (fs::is_directory(program.regressions())) folders = {program.regressions()};
  Result<std::vector<SavedCase>> regressions = LoadCases(folders);
  if (!regressions) return Forward(regressions);
  Result<ScratchFolder> encoded = ScratchFolder::Make();
  if (!encoded) return Forward(encoded);
  if (!triage_.Replay(*regressions)) regressions->clear();
  for (const SavedCase& saved : *regressions) {
    const std::string input = EncodeCase(saved.value);
    if (input.size() > Engine::kLongestInput) continue;
    Result<void> written = WriteFileAtomically(encoded->path() / Fingerprint(saved.value), input);
    if (!written) return written;
  }
  return Absorb({program.seeds(), encoded->path()});
}

Result<void> Fuzzing::Absorb(std::vector<fs::path> others) {
  fs::remove_all(folder_.next_corpus);
  fs::create_directory(folder_.next_corpus);
  others.push_back(folder_.corpus);
  Result<EngineRun> run =
      engine_.Merge(folder_.next_corpus, others, folder_.artifacts, Engine::Keep::kEveryFeature);
  if (!run) return Forward(run);
  Result<void> whole = workspace_.CheckSpace();
  if (run->failed && !run->stopped) whole = Unusable(run->log);
  // In one step, so that there is a whole corpus whenever the process is killed.
  if (whole && !run->stopped &&
      renameat2(AT_FDCWD, folder_.next_corpus.c_str(), AT_FDCWD, folder_.corpus.c_str(),
                RENAME_EXCHANGE) != 0) {
    whole = SystemFailure(folder_.corpus);
  }
  fs::remove_all(folder_.next_corpus);
  return whole.and_then([&] { return triage_.TakeStored(); });
}

Result<void> Fuzzing::Fuzz(std::chrono::seconds time) {
  double watched = ledger_.Seconds();
  std::uint64_t counted = 0;
  Result<EngineRun> run = engine_.Fuzz(folder_.corpus, time, [&](std::string_view log) {
    EngineStatus status = StatusIn(log);
    status.executions = std::max(status.executions, counted);
    status.executions -= std::exchange(counted, status.executions);
    const double before = std::exchange(watched, ledger_.Seconds());
    ledger_.Progress(index_, status, watched - before);
    return !ledger_.Over();
  });
  if (!run) return Forward(run);
  if (const std::optional<std::string>& input = run->failing_input) {
    const fs::path artifact =
        folder_.artifacts / fmt::format("crash-{:016x}", std::hash<std::string>()(*input));
    Result<void> space = workspace_.CheckSpace();
    // One that is there already may have been minimised.
    if (!fs::exists(artifact)) {
      if (Result<void> saved = WriteFileAtomically(artifact, *input); !saved) return saved;
    }
    const std::lock_guard lock(triage_mutex_);
    return triage_.TakeFresh(artifact, run->log).and_then([&] { return space; });
  }
  if (!run->stopped && (run->failed || counted == 0)) return Unusable(run->log);
  return {};
}

tl::unexpected<Error> Fuzzing::Unusable(std::string_view log) const {
  constexpr std::size_t kShown = 2000;
  log.remove_prefix(log.size() - std::min(log.size(), kShown));
  return BadArgument(fmt::format("{} ended with no input to blame; is it a libFuzzer program?{}{}",
                                 engine_.program().binary.string(), log.empty() ? "" : "\n", log));
}

}  // namespace splitcheck::fuzz
