#include "splitcheck/fuzz/corpus.h"

#include <re2/re2.h>

#include <algorithm>

#include "fuzz/campaign/engine.h"
#include "fuzz/campaign/folders.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/process_subject.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/properties/shrink.h"
#include "splitcheck/properties/stop.h"

namespace splitcheck::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds kLongestShrink(30);

tl::unexpected<Error> Interrupted() { return BadArgument("interrupted; nothing was changed"); }

}  // namespace

Result<std::unique_ptr<Subject>> StartReaderOf(const Program& program, InputLimits limits) {
  return StartAdapter(Engine(program, limits).AdapterCommand(/*limited=*/true),
                      {.timeout = limits.time});
}

Result<bool> FailsOn(const Program& program, const fs::path& input) {
  return Engine(program, {}).RunOne(input).map([](const EngineRun& run) { return run.failed; });
}

std::optional<fs::path> FinderOf(const fs::path& input) {
  const fs::path root = fs::absolute(input).parent_path().parent_path();
  const TargetFolder folder(root.parent_path().parent_path(), root.filename().string());
  if (!fs::is_symlink(folder.binary_link)) return std::nullopt;
  return fs::read_symlink(folder.binary_link);
}

bool IsNamedByEngine(const fs::path& input) {
  return RE2::FullMatch(input.filename().string(),
                        "[0-9a-f]{40}|(crash|leak|oom|timeout|minimized-from)-[0-9a-f]{16,40}");
}

Result<Kept> KeepCase(Subject& subject, SavedCase saved, const fs::path& regressions) {
  std::vector<fs::path> folders;
  if (fs::exists(regressions)) folders = {regressions};
  Result<std::vector<SavedCase>> present = LoadCases(folders);
  if (!present) return Forward(present);

  const Case given = saved.value;
  Checker checker(subject, Probe(subject).dialect);
  Verdict verdict = checker.Check(given);
  if (verdict.status == Verdict::Status::kBroken) return BadArgument(verdict.message);
  Kept kept{.status = verdict.status == Verdict::Status::kPass ? Kept::Status::kPasses
                                                               : Kept::Status::kNotRun};
  if (!verdict.failures.empty()) {
    const Failure shrunk = Shrink(checker, std::move(verdict.failures.back()),
                                  {.deadline = std::chrono::steady_clock::now() + kLongestShrink});
    kept.status = Kept::Status::kFails;
    const SavedCase usual = AsSavedCase(shrunk);
    saved.value = usual.value;
    if (saved.note.empty()) saved.note = usual.note;
    if (saved.name.empty()) saved.name = usual.name;
  }
  if (StopRequested()) return Interrupted();
  for (const SavedCase& other : *present) {
    if (other.value == saved.value || other.value == given)
      return Kept{other.path, kept.status, true};
  }
  if (saved.name.empty()) saved.name = "case-" + Fingerprint(saved.value);
  if (std::ranges::count(*present, saved.name, &SavedCase::name) != 0) {
    return BadArgument("another regression is named '" + saved.name + "'; see --name");
  }
  return SaveCase(saved, regressions).map([&](const fs::path& path) {
    return Kept{path, kept.status};
  });
}

Result<Kept> KeepInput(const Program& program, const fs::path& input, std::string_view name) {
  if (!RE2::FullMatch(name, R"(\w[\w-]*)") || IsNamedByEngine(name)) {
    return BadArgument("an input of " + program.name +
                       " is kept as it is, and needs a --name of letters, digits, - and _");
  }
  Result<bool> fails = FailsOn(program, input);
  if (!fails) return Forward(fails);
  Result<std::string> bytes = *fails ? Engine(program, {}).Minimize(input) : ReadWholeFile(input);
  if (!bytes) return Forward(bytes);
  if (StopRequested()) return Interrupted();
  Kept kept{program.seeds() / name, *fails ? Kept::Status::kFails : Kept::Status::kPasses};
  for (const fs::path& seed : FilesIn(program.seeds())) {
    if (!IsNamedByEngine(seed) && ReadWholeFile(seed) == *bytes)
      return Kept{seed, kept.status, true};
  }
  if (fs::exists(kept.path)) return BadArgument(kept.path.string() + " is another input");
  return WriteFileAtomically(kept.path, *bytes).map([&] { return kept; });
}

Result<Pruned> Prune(const Program& program, const std::optional<fs::path>& campaign_out) {
  Result<ScratchFolder> best = ScratchFolder::Make();
  Result<ScratchFolder> artifacts = ScratchFolder::Make();
  if (!best || !artifacts) return Forward(best ? artifacts : best);
  std::vector<fs::path> from = {program.seeds()};
  if (campaign_out) from.push_back(TargetFolder(*campaign_out, program.name).corpus);

  // What the named seeds cover, no other needs to.
  std::vector<fs::path> named = FilesIn(program.seeds());
  const std::size_t before = named.size();
  std::erase_if(named, IsNamedByEngine);
  for (const fs::path& seed : named) fs::copy(seed, best->path());
  Result<EngineRun> run =
      Engine(program, {}).Merge(best->path(), from, artifacts->path(), Engine::Keep::kEveryEdge);
  if (!run) return Forward(run);
  if (run->stopped) return Interrupted();
  if (!FilesIn(artifacts->path()).empty()) return Pruned{before, before, /*fails=*/true};
  if (run->failed) {
    return BadArgument(program.binary.string() + " did not merge its inputs\n" + run->log);
  }

  // Adding comes first, so that an interruption loses no coverage.
  for (const fs::path& file : FilesIn(best->path())) {
    const fs::path seed = program.seeds() / file.filename();
    if (!IsNamedByEngine(seed)) continue;
    Result<void> written = ReadWholeFile(file).and_then(
        [&](const std::string& bytes) { return WriteFileAtomically(seed, bytes); });
    if (!written) return Forward(written);
  }
  for (const fs::path& seed : FilesIn(program.seeds())) {
    if (!fs::exists(best->path() / seed.filename())) fs::remove(seed);
  }
  return Pruned{before, FilesIn(program.seeds()).size()};
}

}  // namespace splitcheck::fuzz
