#include "splitcheck/properties/search.h"

#include <algorithm>
#include <array>
#include <thread>

#include "findings.h"
#include "scheduler.h"
#include "splitcheck/properties/formats.h"

namespace splitcheck {
namespace {

std::string NameOf(Stage stage) {
  return std::array{"exhaustive", "random", "large"}.at(static_cast<std::size_t>(stage));
}

// Stands in for time where a run must repeat exactly: about what a quick reader takes.
double NominalSeconds(std::span<const Case> cases, std::span<const Verdict> verdicts) {
  double seconds = 0;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const double per_byte = cases[i].codec() == Codec::kNone ? 1e-8 : 1e-7;
    seconds += 1e-5 + 5e-7 * static_cast<double>(verdicts[i].split_reads) +
               per_byte * static_cast<double>(cases[i].content.size());
  }
  return seconds;
}

// An engine may refuse splits that are small beside its records. Those cases get larger ones.
std::vector<Case> CoarserCases(std::span<const Case> cases, std::span<const Verdict> verdicts) {
  std::vector<Case> coarser;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const auto* size = std::get_if<SplitSize>(&cases[i].splitting);
    const bool only_splits_refused =
        verdicts[i].status == Verdict::Status::kRefused && verdicts[i].split_reads > 0;
    if (only_splits_refused && size != nullptr && size->bytes < cases[i].content.size() / 3) {
      coarser.push_back(cases[i]);
      coarser.back().splitting = SplitSize{3 * size->bytes + cases[i].content.size() % 3};
    }
  }
  return coarser;
}

void Work(Checker& checker, const SearchConfig& config, std::size_t job, Findings& findings) {
  const Shard part{config.shard.index + job * config.shard.count, config.shard.count * config.jobs};
  Scheduler scheduler(checker.format(), config, part);
  std::vector<Case> coarser;
  while (!findings.Over()) {
    const double began = findings.Seconds();
    const std::optional<Turn> turn = scheduler.NextTurn(findings.SecondsLeft());
    if (!turn) break;
    std::vector<Verdict> verdicts;
    double nominal = 0;
    for (std::span<const Case> cases = turn->cases; !cases.empty(); cases = coarser) {
      std::vector<Verdict> more = checker.CheckAll(cases);
      nominal += NominalSeconds(cases, more);
      coarser = CoarserCases(cases, more);
      std::ranges::move(more, std::back_inserter(verdicts));
    }
    std::uint64_t split_reads = 0;
    for (const Verdict& verdict : verdicts) split_reads += verdict.split_reads;
    scheduler.Charge(config.max_cases ? nominal : findings.Seconds() - began, split_reads);
    findings.Take(checker, verdicts, NameOf(turn->stage));
  }
  findings.Drain(checker);
}

}  // namespace

Result<Report> Search(const SubjectFactory& make_subject, const SearchConfig& config) {
  if (config.jobs == 0) return BadArgument("the number of jobs must be at least 1");
  if (config.shard.index == 0 || config.shard.index > config.shard.count) {
    return BadArgument("a shard is K/N, with K from 1 to N");
  }
  if (auto valid = ValidateOptions(config.pins.values); !valid) return Forward(valid);

  // Starting an engine and probing it are not charged to the budget.
  std::vector<std::unique_ptr<Subject>> subjects;
  Result<std::unique_ptr<Format>> format;
  while (subjects.size() < config.jobs && format) {
    Result<std::unique_ptr<Subject>> subject = make_subject();
    if (subject) {
      subjects.push_back(std::move(*subject));
    } else {
      format = Fail(ErrorCause::kBrokenSubject, 0, subject.error().message);
    }
  }
  if (format) format = ChooseFormat(*subjects[0], config.pins, config.grammar);
  Findings findings(config);
  if (!format) {
    if (config.stop.stop_requested()) return findings.Finish();
    if (format.error().cause != ErrorCause::kBrokenSubject) return Forward(format);
    findings.Break(format.error().message);
    return findings.Finish();
  }
  findings.Describe(**format);

  Checker checker(*subjects[0], std::move(*format));
  for (const SavedCase& saved : config.regressions) {
    Verdict verdict{.status = Verdict::Status::kSkipped};
    if (saved.value.format == checker.format().name()) verdict = checker.Check(saved.value);
    findings.Take(checker, {&verdict, 1}, "regression", saved.path);
  }
  std::vector<std::jthread> workers;
  for (std::size_t job = 1; job < config.jobs; ++job) {
    workers.emplace_back([&, job, own_format = checker.format().Clone(*subjects[job])]() mutable {
      Checker own(*subjects[job], std::move(own_format));
      Work(own, config, job, findings);
    });
  }
  Work(checker, config, 0, findings);
  workers.clear();
  return findings.Finish();
}

}  // namespace splitcheck
