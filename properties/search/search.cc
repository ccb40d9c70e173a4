#include "splitcheck/properties/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "evidence.h"
#include "scheduler.h"
#include "splitcheck/properties/formats.h"
#include "splitcheck/properties/slow_answers.h"
#include "splitcheck/properties/text_options.h"
#include "splitcheck/properties/triage.h"

namespace splitcheck {
namespace {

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

bool IsUnanswered(const Verdict& verdict) {
  return verdict.status == Verdict::Status::kBroken ||
         (verdict.status == Verdict::Status::kSkipped && verdict.message.empty());
}

// Returns the length up to which this worker's part of the short strings was checked.
std::optional<std::uint64_t> Work(Checker& checker, const SearchConfig& config, std::size_t job,
                                  Triage& triage) {
  const Shard part{config.shard.index + job * config.shard.count, config.shard.count * config.jobs};
  Scheduler scheduler(checker.format(), config, part);
  const auto is_redundant = std::bind_front(&Triage::MeetsReportedTrigger, &triage);
  std::vector<Case> coarser;
  bool was_cut_short = false;
  while (!triage.Over()) {
    const double began = triage.Seconds();
    const std::optional<Turn> turn = scheduler.NextTurn(triage.SecondsLeft(), is_redundant);
    if (!turn) break;
    double nominal = 0;
    std::uint64_t split_reads = 0;
    for (std::span<const Case> cases = turn->cases; !cases.empty(); cases = coarser) {
      const std::vector<Verdict> verdicts = triage.Check(checker, cases, {NameOf(turn->stage)});
      nominal += NominalSeconds(cases, verdicts);
      for (const Verdict& verdict : verdicts) split_reads += verdict.split_reads;
      was_cut_short = triage.Over() && std::ranges::any_of(verdicts, IsUnanswered);
      coarser = was_cut_short ? std::vector<Case>() : CoarserCases(cases, verdicts);
    }
    scheduler.Charge(config.max_cases ? nominal : triage.Seconds() - began, split_reads);
    triage.ShrinkSome(checker);
    triage.CheckBehindCovered(checker, {NameOf(turn->stage)}, config.exhaustive_length.has_value());
    triage.ShrinkSamples(checker);
  }
  const std::optional<std::uint64_t> covered = scheduler.CoveredLength(was_cut_short);
  triage.ShrinkRest(checker);
  return covered;
}

void CheckRegressions(Checker& checker, const SearchConfig& config, Triage& triage) {
  for (const SavedCase& saved : config.regressions) {
    if (std::optional<std::string> why = WhyNotOf(checker.format().name(), saved.value)) {
      triage.SkipSaved(saved, std::move(*why));
    } else if (config.stop.stop_requested()) {
      triage.SkipSaved(saved, "the run ended first");
    } else {
      triage.CheckSaved(checker, saved);
    }
  }
  triage.ShrinkSome(checker);
}

// Each generated file holds a whole record, and the whole header.
Result<void> CheckFilesFit(const Settings& pinned) {
  const ReadOptions options = ToReadOptions(pinned);
  if (options.record_length > std::uint64_t{16} << 20) {
    return BadArgument("the search takes a record length of up to 16 MiB");
  }
  if (options.skip_header > 1'000'000) {
    return BadArgument("the search takes a header of up to 1,000,000 records");
  }
  return {};
}

std::string DescribeShortfall(std::optional<std::uint64_t> covered, std::uint64_t wanted) {
  return fmt::format(
      "The run ended before it had checked every string of length {}: {}.", wanted,
      covered ? fmt::format("it completed length {}", *covered) : "it completed no length");
}

}  // namespace

Result<Report> Search(const SubjectFactory& make_subject, const SearchConfig& config) {
  if (config.jobs == 0) return BadArgument("the number of jobs must be at least 1");
  if (config.shard.index == 0 || config.shard.index > config.shard.count) {
    return BadArgument("a shard is K/N, with K from 1 to N");
  }
  if (auto valid = ValidateOptions(config.pins.values); !valid) return Forward(valid);
  if (auto fits = CheckFilesFit(config.pins.values); !fits) return Forward(fits);

  // Starting an engine and probing it are not charged to the budget.
  std::vector<std::unique_ptr<Subject>> subjects;
  std::optional<SlowAnswerCounter> probed;
  Result<std::unique_ptr<Format>> format;
  while (subjects.size() < config.jobs && format) {
    Result<std::unique_ptr<Subject>> subject = make_subject();
    if (subject) {
      subjects.push_back(std::move(*subject));
    } else {
      format = Fail(ErrorCause::kBrokenSubject, 0, subject.error().message);
    }
  }
  if (format) format = ChooseFormat(probed.emplace(*subjects[0]), config.pins, config.grammar);
  Triage triage({.budget = config.budget,
                 .max_cases = config.max_cases,
                 .first = config.first,
                 .jobs = config.jobs,
                 .known = config.known,
                 .on_finding = config.on_finding,
                 .on_progress = config.on_progress,
                 .stop = config.stop});
  triage.EditReport([&](Report& report) {
    report.seed = config.seed;
    report.shard = config.shard;
    report.slow_answers = probed ? probed->count() : 0;
    if (!subjects.empty()) report.subject = subjects[0]->capabilities().name;
  });
  if (!format) {
    if (config.stop.stop_requested()) return triage.Finish();
    const Error& error = format.error();
    const bool broken = error.cause == ErrorCause::kBrokenSubject;
    if (!broken && error.cause != ErrorCause::kUnsupported) return Forward(format);
    triage.EditReport(
        [&](Report& report) { (broken ? report.broken : report.untested) = error.message; });
    return triage.Finish();
  }
  triage.Describe(**format);

  Checker checker(*subjects[0], std::move(*format));
  CheckRegressions(checker, config, triage);
  std::vector<std::optional<std::uint64_t>> covered(config.jobs);
  std::vector<std::jthread> workers;
  for (std::size_t job = 1; job < config.jobs; ++job) {
    workers.emplace_back([&, job, own_format = checker.format().Clone(*subjects[job])]() mutable {
      Checker own(*subjects[job], std::move(own_format));
      covered[job] = Work(own, config, job, triage);
    });
  }
  covered[0] = Work(checker, config, 0, triage);
  workers.clear();

  Report report = triage.Finish();
  report.configuration = ConfigurationOf(checker.format(), config);
  if (report.cases != 0) report.not_searched = NotSearched(checker.format(), config);
  report.covered_length = std::ranges::min(covered);
  const bool ended_as_asked = config.first && !report.findings.empty();
  if (report.covered_length < config.exhaustive_length && !ended_as_asked) {
    report.incomplete =
        DescribeShortfall(report.covered_length, config.exhaustive_length.value_or(0));
  }
  return report;
}

}  // namespace splitcheck
