#include "target_runner.h"

#include <fcntl.h>

#include <algorithm>
#include <cstdio>

#include "../input.h"
#include "splitcheck/properties/files.h"

namespace splitcheck::fuzz {
namespace {

namespace fs = std::filesystem;

// Limits on new inputs, which a longer seed raises. Long cases are slow to check.
constexpr std::uint64_t kLongestEncodedCase = 1024;
constexpr std::uint64_t kLongestOtherInput = 4096;

}  // namespace

TargetRunner::TargetRunner(std::size_t index, const CampaignConfig& config,
                           const Workspace& workspace, LiveSummary& summary)
    : index_(index),
      workspace_(workspace),
      summary_(summary),
      fuzzer_(config.programs[index], config.limits, config.stop),
      folder_(config.out, program().name),
      failing_(fuzzer_, config, summary) {}

Result<void> TargetRunner::Replay() {
  fs::create_directories(folder_.corpus);
  fs::create_directories(folder_.artifacts);
  fs::remove(folder_.binary_link);
  fs::create_symlink(fs::absolute(program().binary), folder_.binary_link);

  std::vector<fs::path> folders;
  if (fs::is_directory(program().regressions())) folders = {program().regressions()};
  Result<std::vector<SavedCase>> regressions = LoadCases(folders);
  if (!regressions) return Forward(regressions);
  const Result<void> takes_cases = failing_.StartAdapter();
  if (!takes_cases && !regressions->empty()) {
    adapter_error_ = InFile(program().regressions(), takes_cases.error());
    regressions->clear();
  }
  longest_input_ =
      std::max({takes_cases ? kLongestEncodedCase : kLongestOtherInput,
                LargestFileUnder(program().seeds()), LargestFileUnder(folder_.corpus)});
  if (Result<void> checked = failing_.CheckRegressions(*regressions); !checked) return checked;

  Result<TemporaryFolder> encoded = TemporaryFolder::Make();
  if (!encoded) return Forward(encoded);
  for (const SavedCase& saved : *regressions) {
    if (summary_.IsOver()) break;
    const std::string input = BytesOf(RawInput(saved.value));
    if (input.size() > longest_input_) continue;
    Result<void> written = WriteFileAtomically(encoded->path() / Fingerprint(saved.value), input);
    if (!written) return written;
  }
  return failing_.RecheckArtifacts().and_then(
      [&] { return MergeIntoCorpus({program().seeds(), encoded->path(), folder_.passing}); });
}

Result<void> TargetRunner::MergeIntoCorpus(std::vector<fs::path> folders) {
  fs::remove_all(folder_.next_corpus);
  fs::create_directory(folder_.next_corpus);
  folders.push_back(folder_.corpus);
  Result<LibFuzzer::Merged> merged =
      fuzzer_.Merge(folder_.next_corpus, folders, LibFuzzer::Keep::kEveryFeature);
  if (!merged) return Forward(merged);
  Result<void> space = workspace_.CheckSpace();
  // The failing inputs are saved before the corpus that held them is replaced.
  Result<void> outcome =
      failing_.ReportInputs(merged->failing_inputs, merged->log, /*log_is_shared=*/true)
          .and_then([&] { return space; });
  // A merge sees a leak only as it exits. A plain run tells which input it was.
  if (merged->failing_inputs.empty() && ShowsFailure(merged->log)) {
    for (const fs::path& folder : folders) {
      if (!outcome || !fs::is_directory(folder)) continue;
      outcome = fuzzer_.Profile(folder, "/dev/null").and_then([&](const FuzzerRun& run) {
        return failing_.ReportRun(run);
      });
    }
  }
  // In one step, so that there is a whole corpus whenever the process is killed.
  if (outcome && merged->is_whole &&
      renameat2(AT_FDCWD, folder_.next_corpus.c_str(), AT_FDCWD, folder_.corpus.c_str(),
                RENAME_EXCHANGE) != 0) {
    outcome = SystemFailure(folder_.corpus);
  }
  fs::remove_all(folder_.next_corpus);
  return outcome;
}

Result<void> TargetRunner::Fuzz(std::chrono::seconds time) {
  double watched = summary_.Seconds();
  std::uint64_t counted = 0;
  const auto watch = [&](const std::string& log) {
    FuzzerStatistics statistics = StatisticsIn(log);
    statistics.executions = std::max(statistics.executions, counted);
    statistics.executions -= std::exchange(counted, statistics.executions);
    const double before = std::exchange(watched, summary_.Seconds());
    summary_.AddProgress(index_, statistics, watched - before);
    return !summary_.IsOver();
  };
  Result<FuzzerRun> run = fuzzer_.Fuzz(folder_.corpus, longest_input_, time, watch);
  if (!run) return Forward(run);
  summary_.AddCases(index_, run->record);
  Result<void> space = workspace_.CheckSpace();
  if (Result<void> reported = failing_.ReportRun(*run); !reported) return reported;
  // An input in the corpus that fails would end every later run as it starts.
  for (const std::string& input : run->failing_inputs) {
    for (const fs::path& file : FilesIn(folder_.corpus)) {
      if (ReadWholeFile(file) == input) fs::remove(file);
    }
  }
  if (adapter_error_ && run->record.cases > 0) return tl::unexpected(*adapter_error_);
  return space;
}

Result<void> TargetRunner::Profile(const fs::path& profile) {
  return fuzzer_.Profile(folder_.corpus, profile).and_then([&](const FuzzerRun& run) {
    // What a run that failed has written would understate the coverage.
    if (run.failed) fs::remove(profile);
    return failing_.ReportRun(run);
  });
}

}  // namespace splitcheck::fuzz
