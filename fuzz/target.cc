#include "splitcheck/fuzz/target.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "campaign/run_record.h"
#include "mutator.h"
#include "splitcheck/fuzz/case_bytes.h"
#include "splitcheck/properties/process_subject.h"
#include "splitcheck/properties/render.h"

namespace splitcheck::fuzz {
namespace {

class CaseTarget final : public Target {
 public:
  explicit CaseTarget(std::unique_ptr<Subject> subject) : subject_(std::move(subject)) {}

  std::optional<std::string> Run(std::string_view input) override {
    if (!checker()) return checker().error().message;
    Verdict verdict = (*checker())->CheckInput(input);
    RunRecord& record = OwnRunRecord();
    ++record.cases;
    if (verdict.status == Verdict::Status::kPass && verdict.split) ++record.split_cases;
    if (verdict.status == Verdict::Status::kRefused) ++record.refused_cases;
    if (verdict.status == Verdict::Status::kBroken) return verdict.message;
    if (verdict.failures.empty()) return std::nullopt;
    return RenderFinding({.failure = std::move(verdict.failures.back())},
                         subject_->capabilities().drive);
  }

  std::string Mutate(std::string_view input, std::uint64_t seed,
                     const ByteMutator& mutate_bytes) override {
    if (!checker()) return mutate_bytes(input);
    Format& format = (*checker())->format();
    Random random(seed);
    const bool by_bytes = random.Percent(50);
    std::string bytes = by_bytes ? mutate_bytes(input) : std::string(input);
    Input changed = ParseInput(bytes, format);
    if (!by_bytes) MutateInput(format, random, changed);
    if (BalanceLength(format, random, changed) || !by_bytes) bytes = BytesOf(std::move(changed));
    return bytes;
  }

  Subject* subject() override { return subject_.get(); }

 private:
  // The probe waits for the first input, so that the engine can catch a crash in it.
  Result<std::unique_ptr<InputChecker>>& checker() {
    if (!checker_) checker_ = InputChecker::For(*subject_);
    return *checker_;
  }

  std::unique_ptr<Subject> subject_;
  std::optional<Result<std::unique_ptr<InputChecker>>> checker_;
};

}  // namespace

std::unique_ptr<Target> MakeCaseTarget(std::unique_ptr<Subject> subject) {
  return std::make_unique<CaseTarget>(std::move(subject));
}

void ServeIfAsked(Target& target, std::span<char* const> arguments) {
  if (std::ranges::count(arguments, std::string_view("--adapter")) == 0) return;
  // What the reader prints must not get into the protocol.
  const int output = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  if (target.subject() != nullptr) ServeAdapter(*target.subject(), STDIN_FILENO, output);
  std::_Exit(0);
}

void RunOrAbort(Target& target, std::string_view input) {
  RecordInput(input);
  const std::optional<std::string> wrong = target.Run(input);
  OwnRunRecord().is_running_input = wrong ? 1 : 0;
  if (!wrong) return;
  std::fputs(('\n' + std::string(kViolationMark) + *wrong + '\n').c_str(), stderr);
  std::abort();
}

std::size_t MutateInPlace(Target& target, std::span<std::uint8_t> buffer, std::size_t size,
                          std::uint64_t seed, EngineMutator engine) {
  char* const bytes = reinterpret_cast<char*>(buffer.data());
  const std::string input(bytes, size);
  const auto mutate_bytes = [&](std::string_view from) {
    const std::size_t count = from.copy(bytes, buffer.size());
    return std::string(bytes,
                       engine != nullptr ? engine(buffer.data(), count, buffer.size()) : count);
  };
  // The engine starts with little room. Its own mutation is no way out, since it may ask for a
  // long case that the target would have cut down.
  constexpr std::uint64_t kMostTries = 8;
  for (std::uint64_t i = 0; i < kMostTries; ++i) {
    const std::string changed = target.Mutate(input, seed + (i << 33), mutate_bytes);
    if (changed.size() <= buffer.size()) return changed.copy(bytes, buffer.size());
  }
  return input.copy(bytes, buffer.size());
}

}  // namespace splitcheck::fuzz
