#include "fuzz/campaign/triage.h"

#include "splitcheck/fuzz/case_bytes.h"
#include "splitcheck/fuzz/corpus.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/render.h"
#include "splitcheck/properties/shell_words.h"
#include "splitcheck/properties/shrink.h"
#include "splitcheck/properties/stop.h"

namespace splitcheck::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds kLongestShrink(20);

}  // namespace

Triage::Triage(const Engine& engine, const CampaignConfig& config, Ledger& ledger)
    : engine_(engine),
      config_(config),
      ledger_(ledger),
      folder_(config.out, engine.program().name) {}

Checker* Triage::StartChecker() {
  if (!std::exchange(tried_to_start_, true)) {
    subject_ = StartReaderOf(engine_.program(), config_.limits).value_or(nullptr);
    if (subject_) checker_.emplace(*subject_, Probe(*subject_).dialect);
  }
  return checker_ ? &*checker_ : nullptr;
}

bool Triage::Replay(std::span<const SavedCase> regressions) {
  if (StartChecker() == nullptr) return false;
  for (const SavedCase& saved : regressions) {
    for (Failure& failure : checker_->Check(saved.value).failures) {
      const std::string key = engine_.program().family + Signature(failure);
      Problem problem{.target = engine_.program().name,
                      .kind = std::string(Name(failure.kind)),
                      .failure = std::move(failure),
                      .case_path = saved.path};
      SaveAsCase(problem);
      ledger_.Add(std::move(problem), key);
    }
  }
  return true;
}

Result<void> Triage::TakeStored() {
  for (const fs::path& artifact : FilesIn(folder_.artifacts)) {
    if (kept_.contains(artifact)) continue;
    Result<EngineRun> run = engine_.RunOne(artifact);
    if (!run) return Forward(run);
    if (run->stopped) break;
    if (run->failed) {
      if (Result<void> taken = Take(artifact, DeathIn(run->log), false); !taken) return taken;
    } else {
      fs::rename(artifact, folder_.corpus / artifact.filename());
      ledger_.Remark(engine_.program().name + ": " + artifact.filename().string() +
                     " no longer fails, and has joined the working corpus.");
    }
  }
  return {};
}

Result<void> Triage::TakeFresh(const fs::path& artifact, std::string_view log) {
  // Another core may have hit the same input, and removed it as a repeat.
  if (!fs::exists(artifact)) return {};
  return Take(artifact, DeathIn(log), true);
}

Result<void> Triage::Take(const fs::path& artifact, const Death& death, bool is_fresh) {
  const Program& program = engine_.program();
  const auto is_repeat = [&](const std::string& key, const std::string& alias = {}) {
    if (!ledger_.CountAgain(key, alias)) return false;
    if (!kept_.contains(artifact)) fs::remove(artifact);
    return true;
  };
  // The log alone tells crashes apart, which spares a slow shrink for each.
  const bool is_violation = death.kind == "violation";
  const std::string death_key = program.family + death.kind + death.cause;
  if ((!is_violation || StartChecker() == nullptr) && is_repeat(death_key)) return {};

  Problem problem{
      .target = program.name, .kind = death.kind, .log = death.words, .input = artifact};
  Result<std::string> input = ReadWholeFile(artifact);
  if (!input) return Forward(input);
  Verdict verdict;
  if (StartChecker() != nullptr) {
    verdict = checker_->Check(DecodeCase(*input, subject_->capabilities(), checker_->dialect()));
  }
  if (verdict.failures.empty()) {
    if (is_repeat(death_key)) return {};
    return TakeAsInput(std::move(problem), death_key, is_fresh);
  }

  const auto key_of = [&](const Failure& failure) {
    return is_violation ? program.family + Signature(failure) : death_key;
  };
  const std::string found_as = key_of(verdict.failures.back());
  if (is_repeat(found_as)) return {};
  problem.failure = Shrink(*checker_, std::move(verdict.failures.back()),
                           {.deadline = std::chrono::steady_clock::now() + kLongestShrink});
  const std::string key = key_of(*problem.failure);
  if (is_repeat(key, found_as)) return {};
  if (is_violation) {
    problem.kind = Name(problem.failure->kind);
    problem.log.clear();
  }
  SaveAsCase(problem);
  kept_.insert(artifact);
  ledger_.Add(std::move(problem), key, found_as);
  return {};
}

Result<void> Triage::TakeAsInput(Problem problem, const std::string& key, bool is_fresh) {
  if (is_fresh) {
    Result<EngineRun> again = engine_.RunOne(problem.input);
    if (!again) return Forward(again);
    problem.flaky = !again->failed && !again->stopped;
  }
  Result<std::string> input = problem.flaky || StopRequested() ? ReadWholeFile(problem.input)
                                                               : engine_.Minimize(problem.input);
  Result<void> saved = input.and_then(
      [&](const std::string& smallest) { return WriteFileAtomically(problem.input, smallest); });
  if (saved && checker_) {
    const Case value = DecodeCase(*input, subject_->capabilities(), checker_->dialect());
    saved = SaveCase({value, problem.kind + '-' + Fingerprint(value)}, config_.out / "cases")
                .map([&](const fs::path& path) { problem.case_path = path; });
  }
  const bool limited = problem.kind == "hang" || problem.kind == "memory";
  problem.replay_command = JoinWords(engine_.InputCommand(problem.input, limited));
  kept_.insert(problem.input);
  ledger_.Add(std::move(problem), key);
  return saved;
}

// A case that cannot be saved is still reported, and its artifact stays.
void Triage::SaveAsCase(Problem& problem) {
  if (problem.case_path.empty()) {
    Result<fs::path> saved = SaveFailure(*problem.failure, config_.out / "cases");
    if (!saved) return ledger_.Abort(saved.error().message);
    problem.case_path = std::move(*saved);
  }
  std::vector<std::string> reader = engine_.AdapterCommand(problem.kind == "memory");
  reader.insert(reader.begin(), "--");
  problem.replay_command = CommandToReplay(problem.case_path, reader);
}

}  // namespace splitcheck::fuzz
