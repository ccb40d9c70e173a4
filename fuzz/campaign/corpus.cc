#include "splitcheck/fuzz/corpus.h"

#include <re2/re2.h>

#include <algorithm>

#include "folders.h"
#include "libfuzzer.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/process_subject.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/properties/search.h"
#include "splitcheck/properties/triage.h"

namespace splitcheck::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds kLongestShrinkOfSeed(30);

tl::unexpected<Error> Interrupted() {
  return Fail(ErrorCause::kStopped, 0, "interrupted; nothing was changed");
}

// libFuzzer names the inputs that it keeps for their coverage by their SHA-1.
bool IsPrunable(const fs::path& input) {
  return RE2::FullMatch(input.filename().string(), "[0-9a-f]{40}");
}

}  // namespace

Result<std::unique_ptr<Subject>> StartReaderOf(const Program& program, InputLimits limits) {
  return StartAdapter(LibFuzzer(program, limits, {}).AdapterCommand(/*limited=*/true),
                      {.timeout = limits.time});
}

Result<bool> FailsOn(const Program& program, const fs::path& input, const std::stop_token& stop) {
  return LibFuzzer(program, {}, stop).RunOne(input).map([](const FuzzerRun& run) {
    return run.failed;
  });
}

std::optional<fs::path> FinderOf(const fs::path& input) {
  const fs::path root = fs::absolute(input).parent_path().parent_path();
  const TargetFolder folder(root.parent_path().parent_path(), root.filename().string());
  if (!fs::is_symlink(folder.binary_link)) return std::nullopt;
  return fs::read_symlink(folder.binary_link);
}

bool IsNamedByFuzzer(const fs::path& input) {
  return RE2::FullMatch(input.filename().string(),
                        "[0-9a-f]{40}|(crash|leak|oom|timeout|minimized-from)-[0-9a-f]{16,40}");
}

Result<Kept> KeepCase(Subject& subject, SavedCase saved, const fs::path& regressions,
                      const std::stop_token& stop) {
  const Case given = saved.value;
  Report replayed =
      Replay(subject, {&saved, 1},
             {.format = FormatToReplay(subject.capabilities(), {&saved, 1}), .stop = stop});
  if (replayed.broken) return Fail(ErrorCause::kBrokenSubject, 0, *replayed.broken);
  // Without this, a reader that later changes its dialect would be held to the new one.
  if (replayed.dialect && replayed.cases != 0) saved.value.held_to = *replayed.dialect;

  Kept kept{.status = replayed.regressions.at(0).status};
  std::vector<Failure> failures;
  for (Finding& finding : replayed.findings) {
    if (finding.stage == "regression") {
      failures.push_back(std::move(finding.failure));
    } else if (kept.status != Kept::Status::kFailed || finding.failure.kind <= FailureKind::kHang) {
      kept.other_failures.push_back(BrokenRule(finding.failure));
    }
  }
  if (!failures.empty()) {
    // Only text can be shrunk with no more than the case.
    Checker checker(subject, replayed.dialect.value_or(Dialect()));
    const Report shrunk = TriageFailures(
        checker, std::move(failures),
        {.as_given = !given.format.empty(), .longest_shrink = kLongestShrinkOfSeed, .stop = stop});
    const SavedCase usual = AsSavedCase(shrunk.findings.front().failure);
    saved.value = usual.value;
    if (saved.note.empty()) saved.note = usual.note;
    if (saved.name.empty()) saved.name = usual.name;
    kept.flaky = shrunk.findings.front().flaky;
    for (const Finding& other : std::span(shrunk.findings).subspan(1)) {
      kept.other_failures.push_back(BrokenRule(other.failure));
    }
  }
  if (stop.stop_requested()) return Interrupted();
  Result<Descriptor> lock = LockFolder(regressions, IfLocked::kWait);
  if (!lock) return Forward(lock);
  Result<std::vector<SavedCase>> present = LoadCases({&regressions, 1});
  if (!present) return Forward(present);
  for (const SavedCase& other : *present) {
    if (other.value == saved.value || other.value == given) {
      kept.path = other.path;
      kept.duplicate = true;
      return kept;
    }
  }
  if (saved.name.empty()) saved.name = "case-" + Fingerprint(saved.value);
  if (std::ranges::count(*present, saved.name, &SavedCase::name) != 0) {
    return BadArgument("another regression is named '" + saved.name + "'; see --name");
  }
  return SaveCase(saved, regressions).map([&](const fs::path& path) {
    kept.path = path;
    return kept;
  });
}

Result<Kept> KeepInput(const Program& program, const fs::path& input, const std::string& name,
                       const std::stop_token& stop) {
  if (!RE2::FullMatch(name, R"(\w[\w-]*)") || IsNamedByFuzzer(name)) {
    return BadArgument("an input of " + program.name +
                       " is kept as it is, and needs a --name of letters, digits, - and _");
  }
  const LibFuzzer fuzzer(program, {}, stop);
  Result<FuzzerRun> run = fuzzer.RunOne(input);
  if (!run) return Forward(run);
  Result<std::string> bytes =
      run->failed ? fuzzer.Minimize(input, FailureIn(run->log)).map([](const auto& smaller) {
        return smaller.input;
      })
                  : ReadWholeFile(input);
  if (!bytes) return Forward(bytes);
  if (stop.stop_requested()) return Interrupted();
  Result<Descriptor> lock = LockFolder(program.seeds(), IfLocked::kWait);
  if (!lock) return Forward(lock);
  Kept kept{program.seeds() / name, run->failed ? Kept::Status::kFailed : Kept::Status::kPassed};
  for (const fs::path& seed : FilesIn(program.seeds())) {
    if (!IsPrunable(seed) && ReadWholeFile(seed) == *bytes) return Kept{seed, kept.status, true};
  }
  if (fs::exists(kept.path)) return BadArgument(kept.path.string() + " is another input");
  return WriteFileAtomically(kept.path, *bytes).map([&] { return kept; });
}

Result<Pruned> Prune(const Program& program, const std::optional<fs::path>& campaign_out,
                     const std::stop_token& stop) {
  Result<TemporaryFolder> best = TemporaryFolder::Make();
  if (!best) return Forward(best);
  std::vector<fs::path> from = {program.seeds()};
  if (campaign_out) from.push_back(TargetFolder(*campaign_out, program.name).corpus);

  // What the named seeds cover, no other needs to.
  const std::vector<fs::path> seeds = FilesIn(program.seeds());
  const std::size_t before = seeds.size();
  for (const fs::path& seed : seeds) {
    if (!IsPrunable(seed)) fs::copy(seed, best->path());
  }
  Result<LibFuzzer::Merged> merged =
      LibFuzzer(program, {}, stop).Merge(best->path(), from, LibFuzzer::Keep::kEveryEdge);
  if (!merged) return Forward(merged);
  if (!merged->failing_inputs.empty() || ShowsFailure(merged->log))
    return Pruned{before, before, /*fails=*/true};
  if (stop.stop_requested()) return Interrupted();
  if (!merged->is_whole) {
    return BadArgument(program.binary.string() + " covers no code, so nothing was pruned");
  }

  // Adding comes first, so that an interruption loses no coverage.
  for (const fs::path& file : FilesIn(best->path())) {
    const fs::path seed = program.seeds() / file.filename();
    if (!IsPrunable(seed) || fs::exists(seed)) continue;
    Result<void> written = ReadWholeFile(file).and_then(
        [&](const std::string& bytes) { return WriteFileAtomically(seed, bytes); });
    if (!written) return Forward(written);
  }
  for (const fs::path& seed : seeds) {
    if (IsPrunable(seed) && !fs::exists(best->path() / seed.filename())) fs::remove(seed);
  }
  return Pruned{before, FilesIn(program.seeds()).size()};
}

}  // namespace splitcheck::fuzz
