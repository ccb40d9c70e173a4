#include "splitcheck/properties/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <future>
#include <thread>

#include "evidence.h"
#include "scheduler.h"
#include "shared_subject.h"
#include "splitcheck/properties/formats.h"
#include "splitcheck/properties/slow_answers.h"
#include "splitcheck/properties/splitting.h"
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

struct TurnCost {
  double nominal_seconds = 0;
  std::uint64_t split_reads = 0;
  bool was_cut_short = false;
};

TurnCost RunTurn(Checker& checker, const Turn& turn, Triage& triage) {
  TurnCost cost;
  std::vector<Case> coarser;
  for (std::span<const Case> cases = turn.cases(); !cases.empty(); cases = coarser) {
    const std::vector<Verdict> verdicts = triage.Check(checker, cases, {NameOf(turn.stage())});
    cost.nominal_seconds += NominalSeconds(cases, verdicts);
    for (const Verdict& verdict : verdicts) cost.split_reads += verdict.split_reads;
    cost.was_cut_short = triage.Over() && std::ranges::any_of(verdicts, IsUnanswered);
    coarser = cost.was_cut_short ? std::vector<Case>() : CoarserCases(cases, verdicts);
  }
  return cost;
}

// `shared` is the checker's subject if another worker has it too, and otherwise null.
void Work(Checker& checker, SharedSubject* shared, Scheduler& scheduler, const SearchConfig& config,
          Triage& triage) {
  const std::function is_redundant = [&](const Case& test_case) {
    return triage.MeetsReportedTrigger(test_case);
  };
  for (Turn turn; !triage.Over();) {
    if (shared != nullptr) shared->BeginTurn();
    const double began = triage.Seconds();
    if (!scheduler.NextTurn(triage.SecondsLeft(), is_redundant, turn)) break;
    const TurnCost cost = RunTurn(checker, turn, triage);
    const double seconds = triage.Seconds() - began - (shared != nullptr ? shared->EndTurn() : 0);
    scheduler.Charge(turn, config.max_cases ? cost.nominal_seconds : seconds, cost.split_reads,
                     cost.was_cut_short);
    if (shared != nullptr && triage.WouldShrink()) shared->Keep();
    triage.ShrinkSome(checker);
    if (shared != nullptr) shared->BeginTurn();
    triage.CheckBehindCovered(checker, {NameOf(turn.stage())},
                              config.exhaustive_length.has_value());
    if (shared != nullptr) shared->EndTurn();
    triage.ShrinkSamples(checker);
  }
  if (shared != nullptr) shared->EndTurn(), shared->Keep();
  triage.ShrinkRest(checker);
  if (shared != nullptr) shared->GiveBack();
}

// Runs the stages on `subjects`, the first of which is `first`'s. Returns the length up to which
// this shard's part of the short strings was checked.
std::optional<std::uint64_t> RunStages(Checker& first, std::span<std::unique_ptr<Subject>> subjects,
                                       const SearchConfig& config, Triage& triage) {
  // Making a case takes far less time than another process takes to read it, so a few workers can
  // follow one schedule, and none repeats another's opening cases. A writer's cases are made by the
  // subject itself.
  const bool shares = config.remote && !first.subject().capabilities().writes;
  const std::size_t on_one_schedule = shares ? 4 : 1;
  const bool overlaps = shares && subjects.size() == 1 && !config.max_cases;
  const std::size_t workers = overlaps ? on_one_schedule : subjects.size();
  const std::size_t parts = DivideUp(workers, on_one_schedule);

  std::mutex subject_in_use;
  std::deque<SharedSubject> sharing;
  std::deque<Checker> others;
  std::vector<std::unique_ptr<Format>> formats;
  std::deque<Scheduler> schedulers;
  std::vector<std::function<void()>> work;
  for (std::size_t i = 0; i < workers; ++i) {
    SharedSubject* shared = nullptr;
    if (overlaps)
      shared = &sharing.emplace_back(*subjects[0], subject_in_use, [&] { return triage.Over(); });
    Subject& subject = overlaps ? *shared : *subjects[i];
    Checker& checker =
        i == 0 && !overlaps ? first : others.emplace_back(subject, first.format().Clone(subject));
    if (i % on_one_schedule == 0) {
      schedulers.emplace_back(
          shares ? *formats.emplace_back(first.format().Clone(subject)) : checker.format(), config,
          Shard{config.shard.index + schedulers.size() * config.shard.count,
                config.shard.count * parts});
    }
    work.emplace_back([&, shared, &scheduler = schedulers.back()] {
      Work(checker, shared, scheduler, config, triage);
    });
  }
  std::vector<std::jthread> threads(work.begin() + 1, work.end());
  work.front()();
  threads.clear();

  std::vector<std::optional<std::uint64_t>> covered;
  std::ranges::transform(schedulers, std::back_inserter(covered), &Scheduler::CoveredLength);
  return std::ranges::min(covered);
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
  std::vector<std::future<Result<std::unique_ptr<Subject>>>> starting(config.jobs);
  for (auto& subject : starting) {
    const bool at_once = config.remote && config.jobs > 1;
    subject =
        std::async(at_once ? std::launch::async : std::launch::deferred, std::cref(make_subject));
  }
  std::vector<std::unique_ptr<Subject>> subjects;
  std::optional<SlowAnswerCounter> probed;
  Result<std::unique_ptr<Format>> format;
  while (subjects.size() < config.jobs && format) {
    Result<std::unique_ptr<Subject>> subject = starting[subjects.size()].get();
    if (!subject) {
      format = Fail(ErrorCause::kBrokenSubject, 0, subject.error().message);
    } else if (subjects.push_back(std::move(*subject)); subjects.size() == 1) {
      format = ChooseFormat(probed.emplace(*subjects[0]), config.pins, config.grammar);
    }
  }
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
  const std::optional<std::uint64_t> covered = RunStages(checker, subjects, config, triage);

  const double seconds = triage.Seconds();
  triage.RerunInFreshProcess(checker);
  Report report = triage.Finish();
  report.seconds = seconds;
  report.configuration = ConfigurationOf(checker.format(), config);
  if (report.cases != 0) report.not_searched = NotSearched(checker.format(), config);
  report.covered_length = covered;
  const bool ended_as_asked = config.first && !report.findings.empty();
  if (report.covered_length < config.exhaustive_length && !ended_as_asked) {
    report.incomplete =
        DescribeShortfall(report.covered_length, config.exhaustive_length.value_or(0));
  }
  return report;
}

}  // namespace splitcheck
