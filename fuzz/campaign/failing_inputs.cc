#include "failing_inputs.h"

#include <fmt/core.h>

#include <algorithm>

#include "splitcheck/fuzz/case_bytes.h"
#include "splitcheck/fuzz/corpus.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/properties/search.h"
#include "splitcheck/properties/shell_words.h"
#include "splitcheck/properties/triage.h"

namespace splitcheck::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds kLongestShrink(20);

}  // namespace

FailingInputs::FailingInputs(const LibFuzzer& fuzzer, const CampaignConfig& config,
                             LiveSummary& summary)
    : fuzzer_(fuzzer),
      config_(config),
      summary_(summary),
      folder_(config.out, fuzzer.program().name) {}

Result<void> FailingInputs::StartAdapter() {
  Result<std::unique_ptr<Subject>> adapter = StartReaderOf(fuzzer_.program(), config_.limits);
  if (!adapter) return Forward(adapter);
  adapter_ = std::move(*adapter);
  return InputChecker::For(*adapter_).map([&](auto checker) { checker_ = std::move(checker); });
}

Result<void> FailingInputs::CheckRegressions(std::span<const SavedCase> regressions) {
  if (regressions.empty()) return {};  // There may be no adapter.
  // The reader has been probed already.
  std::vector<SavedCase> cases(regressions.begin(), regressions.end());
  for (SavedCase& saved : cases) {
    const std::optional<Dialect> dialect = checker_->format().DialectOf(saved.value);
    if (dialect) saved.value.held_to = *dialect;
  }
  splitcheck::Report report = Replay(*adapter_, cases, {.stop = config_.stop});
  for (Finding& found : report.findings) {
    const std::string key = fuzzer_.program().family + found.cause_key;
    AddCaseFinding(FindingOf(std::move(found)), key, key);
  }
  if (!report.broken) return {};
  return Fail(ErrorCause::kBrokenSubject, 0,
              "a regression could not be checked: " + *report.broken);
}

Result<void> FailingInputs::RecheckArtifacts() {
  for (const fs::path& path : FilesIn(folder_.artifacts)) {
    if (reported_.contains(path) || !fs::exists(path)) continue;
    Result<std::string> input = ReadWholeFile(path);
    if (!input) return Forward(input);
    Result<FuzzerRun> run = fuzzer_.RunOne(path);
    if (!run) return Forward(run);
    if (run->failed) {
      Result<void> reported = Report({path, *input, FailureIn(run->log), /*is_confirmed=*/true});
      if (!reported) return reported;
    } else if (!run->stopped) {
      fs::create_directories(folder_.passing);
      fs::rename(path, folder_.passing / path.filename());
      summary_.Remark(fmt::format("{}: {} no longer fails, and is kept in {}.",
                                  fuzzer_.program().name, path.filename().string(),
                                  folder_.passing.string()));
    }
  }
  return {};
}

Result<void> FailingInputs::ReportRun(const FuzzerRun& run) {
  if (!run.failed) return {};
  if (!run.failing_inputs.empty()) {
    return ReportInputs(run.failing_inputs, run.log, /*log_is_shared=*/false);
  }
  // With no input to show, the replay command fuzzes until the program fails again.
  const Artifact lost{.failure = FailureIn(run.log)};
  CampaignFinding finding = FindingOf(lost);
  finding.replay_command = JoinWords(fuzzer_.InputCommand(folder_.corpus, /*limited=*/true));
  const std::string ending = finding.log.substr(finding.log.rfind('\n') + 1);
  summary_.Add(std::move(finding), "no input " + KeyOf(lost) + ending);
  return {};
}

Result<void> FailingInputs::ReportInputs(std::span<const std::string> inputs,
                                         const std::string& log, bool log_is_shared) {
  Result<void> outcome;
  for (const std::string& input : inputs) {
    Artifact artifact{.input = input, .failure = FailureIn(log)};
    // A log that may be another input's must not decide what this one repeats.
    if (log_is_shared) artifact.failure.cause.clear();
    // It is on disk before any wait, in case the campaign is killed.
    Result<void> reported = Save(input).and_then([&](const fs::path& path) {
      artifact.path = path;
      return Report(artifact);
    });
    if (reported) continue;
    summary_.Add(FindingOf(artifact), KeyOf(artifact));
    outcome = std::move(reported);
  }
  return outcome;
}

Result<fs::path> FailingInputs::Save(const std::string& input) const {
  fs::path path = folder_.artifacts / fmt::format("crash-{:016x}", std::hash<std::string>()(input));
  if (fs::exists(path)) return path;
  return WriteFileAtomically(path, input).map([&] { return path; });
}

Result<void> FailingInputs::Report(Artifact artifact) {
  const std::lock_guard lock(mutex_);
  // Another core may have hit the same input, and removed it as a repeat.
  if (!fs::exists(artifact.path)) {
    if (Result<fs::path> saved = Save(artifact.input); !saved) return Forward(saved);
  }
  // A stack tells a repeat at once, which spares a slow shrink. A violation has to be checked.
  const auto is_repeat = [&] {
    return !(checker_ && artifact.failure.kind == "violation") &&
           summary_.CountRepeat(KeyOf(artifact));
  };
  bool is_done = !artifact.failure.cause.empty() && is_repeat();
  if (!is_done && !artifact.is_confirmed) {
    Result<FuzzerRun> again = fuzzer_.RunOne(artifact.path);
    if (!again) return Forward(again);
    artifact.is_confirmed = again->failed;
    if (again->failed && artifact.failure.cause.empty()) artifact.failure = FailureIn(again->log);
  }
  is_done = is_done || is_repeat() || (checker_ && ReportAsCase(artifact)) ||
            summary_.CountRepeat(KeyOf(artifact));
  if (!is_done) return ReportAsBytes(std::move(artifact));
  if (!reported_.contains(artifact.path)) fs::remove(artifact.path);
  return {};
}

bool FailingInputs::ReportAsCase(const Artifact& artifact) {
  const std::optional<Case> decoded = checker_->Decode(artifact.input);
  if (!decoded) return false;
  const bool is_violation = artifact.failure.kind == "violation";
  const auto key_of = [&](const Failure& failure) {
    if (!is_violation && !artifact.failure.cause.empty()) return KeyOf(artifact);
    return fuzzer_.program().family + Signature(failure) +
           (is_violation ? "" : Fingerprint(failure.failing));
  };
  std::vector<Failure> failures = checker_->Check(*decoded).failures;
  std::ranges::reverse(failures);  // A crash ends the check, so it is the last.
  for (Failure& failure : failures) {
    const std::string found_as = key_of(failure);
    if (summary_.CountRepeat(found_as)) continue;
    std::vector<Finding> found =
        TriageFailures(*checker_, {std::move(failure)},
                       {.longest_shrink = kLongestShrink, .stop = config_.stop})
            .findings;
    const std::string key = key_of(found.front().failure);
    if (!summary_.CountRepeat(key, found_as)) {
      CampaignFinding finding = FindingOf(artifact);
      finding.failure = std::move(found.front().failure);
      finding.flaky = found.front().flaky;
      if (is_violation) finding.kind = Name(finding.failure->kind), finding.log.clear();
      reported_.insert(artifact.path);
      AddCaseFinding(std::move(finding), key, found_as);
    }
    // The fuzzer's log says nothing of these, which were met while shrinking.
    for (Finding& other : std::span(found).subspan(1)) {
      const std::string other_key = fuzzer_.program().family + other.cause_key;
      if (!summary_.CountRepeat(other_key)) {
        AddCaseFinding(FindingOf(std::move(other)), other_key, other_key);
      }
    }
  }
  return !failures.empty();
}

// A case that cannot be saved is still reported.
void FailingInputs::AddCaseFinding(CampaignFinding finding, const std::string& key,
                                   const std::string& alias) {
  if (finding.case_path.empty()) {
    Result<fs::path> saved = SaveFailure(*finding.failure, config_.out / "cases");
    if (!saved) summary_.Abort(saved.error().message);
    finding.case_path = saved.value_or("");
  }
  if (!finding.case_path.empty()) {
    std::vector<std::string> reader = fuzzer_.AdapterCommand(finding.kind == "memory");
    reader.insert(reader.begin(), "--");
    finding.replay_command = CommandToReplay(finding.case_path, reader);
  }
  ++count_;
  summary_.Add(std::move(finding), key, alias);
}

Result<void> FailingInputs::ReportAsBytes(Artifact artifact) {
  Result<LibFuzzer::Minimized> minimized = LibFuzzer::Minimized{artifact.input};
  if (artifact.is_confirmed) minimized = fuzzer_.Minimize(artifact.path, artifact.failure);
  Result<void> outcome =
      minimized.and_then([&](const auto& smaller) { return Save(smaller.input); })
          .map([&](const fs::path& path) {
            if (path != artifact.path && !reported_.contains(artifact.path)) {
              fs::remove(artifact.path);
            }
            artifact.path = path;
            artifact.input = minimized->input;
          });
  CampaignFinding finding = FindingOf(artifact);
  finding.flaky = !artifact.is_confirmed && !config_.stop.stop_requested();
  const std::optional<Case> decoded = checker_ ? checker_->Decode(artifact.input) : std::nullopt;
  if (outcome && decoded) {
    outcome =
        SaveCase({*decoded, finding.kind + '-' + Fingerprint(*decoded)}, config_.out / "cases")
            .map([&](const fs::path& path) { finding.case_path = path; });
  }
  reported_.insert(artifact.path);
  ++count_;
  summary_.Add(std::move(finding), KeyOf(artifact));
  return outcome.and_then(
      [&] { return ReportInputs(minimized->other_faults, "", /*log_is_shared=*/true); });
}

// Failures of unknown cause are the same only if their inputs are.
std::string FailingInputs::KeyOf(const Artifact& artifact) const {
  const LoggedFailure& failure = artifact.failure;
  return failure.cause.empty() ? fuzzer_.program().name + " input " + artifact.input
                               : fuzzer_.program().family + failure.kind + failure.cause;
}

CampaignFinding FailingInputs::FindingOf(const Artifact& artifact) const {
  const std::string& kind = artifact.failure.kind;
  const bool limited = kind == "hang" || kind == "memory";
  return {.target = fuzzer_.program().name,
          .kind = kind,
          .log = artifact.failure.text,
          .input = artifact.path,
          .replay_command = JoinWords(fuzzer_.InputCommand(artifact.path, limited))};
}

CampaignFinding FailingInputs::FindingOf(Finding found) const {
  return {.target = fuzzer_.program().name,
          .kind = std::string(Name(found.failure.kind)),
          .failure = std::move(found.failure),
          .flaky = found.flaky,
          .case_path = std::move(found.case_path)};
}

}  // namespace splitcheck::fuzz
