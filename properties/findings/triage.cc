#include "splitcheck/properties/triage.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "reduction.h"
#include "splitcheck/properties/cancellation.h"
#include "splitcheck/properties/shrink_steps.h"
#include "splitcheck/properties/tally.h"
#include "splitcheck/properties/trigger.h"

namespace splitcheck {
namespace {

using Fared = RegressionOutcome::Status;

// Leaves time to confirm the result within the 30 s that shrinking may add to the budget.
constexpr double kShrinkSecondsPastBudget = 18;
constexpr double kMoreToConfirmAHang = 6;
// A case that has begun may run this long past the budget.
constexpr double kSecondsToFinishACase = 0.5;
constexpr double kMostSecondsOnTrigger = 5;
// While a cause has few triggers, a failure that meets none may well be of another.
constexpr std::size_t kFewTriggers = 8;
constexpr double kProgressInterval = 0.2;

// A failure that is to be reported counts for more than a known one, and that for more than none.
void Worsen(RegressionOutcome& outcome, RegressionOutcome other) {
  if (other.status == Fared::kFailed || outcome.status == Fared::kPassed)
    outcome = std::move(other);
}

}  // namespace

Triage::Triage(TriageConfig config)
    : config_(std::move(config)), report_(StartReport(config_.known)) {}

double Triage::Seconds() const {
  return std::chrono::duration<double>(Clock::now() - start_).count();
}

double Triage::SecondsLeft() const {
  return config_.budget ? config_.budget->count() - Seconds()
                        : std::numeric_limits<double>::infinity();
}

Triage::Clock::time_point Triage::TimeAt(double seconds_from_now) {
  constexpr double kNever = 1e9;
  if (seconds_from_now > kNever) return Clock::time_point::max();
  const std::chrono::duration<double> wait(seconds_from_now);
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(wait);
}

bool Triage::Over() const { return over_ || config_.stop.stop_requested() || SecondsLeft() <= 0; }

void Triage::Describe(const Format& format) {
  const std::lock_guard lock(mutex_);
  report_.capabilities = format.space().capabilities;
  report_.subject = report_.capabilities.name;
  report_.format = format.name();
  report_.dialect = format.DialectOf({});
  pins_ = format.space().pins;
}

void Triage::EditReport(const std::function<void(Report&)>& edit) {
  const std::lock_guard lock(mutex_);
  edit(report_);
  if (report_.broken) over_ = true;
}

std::vector<Verdict> Triage::Run(Checker& checker, std::span<const Case> cases) const {
  const Cancellation cancellation(config_.stop,
                                  TimeAt(std::max(SecondsLeft(), 0.0) + kSecondsToFinishACase));
  return checker.CheckAll(cases);
}

std::vector<Verdict> Triage::Check(Checker& checker, std::span<const Case> cases,
                                   const CaseSource& source) {
  if (has_waited_out_a_hang_) checker.SetImpatient(true);
  const bool impatient = checker.impatient();
  std::vector<Verdict> verdicts = Run(checker, cases);
  Lock lock(mutex_);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    CountLocked(checker, verdicts[i], impatient, cases[i].content.size(), source, lock);
  }
  ShowProgress();
  return verdicts;
}

void Triage::CheckSaved(Checker& checker, const SavedCase& saved) {
  const bool impatient = checker.impatient();
  Verdict verdict = std::move(Run(checker, {&saved.value, 1}).front());
  // The reader's own reading may find the file invalid, but that excuses no crash on it.
  if (verdict.status == Verdict::Status::kSkipped && !verdict.message.empty() &&
      verdict.failures.empty()) {
    if (std::optional<Dialect> dialect = checker.format().DialectOf(saved.value)) {
      Case under_any_reading = saved.value;
      dialect->settled = {};
      under_any_reading.held_to = *dialect;
      verdict = std::move(Run(checker, {&under_any_reading, 1}).front());
    }
  }
  Lock lock(mutex_);
  RegressionOutcome outcome = CountLocked(checker, verdict, impatient, saved.value.content.size(),
                                          {.stage = "regression",
                                           .is_private = saved.is_private && !config_.as_given,
                                           .case_path = saved.path},
                                          lock);
  outcome.path = saved.path;
  if (outcome.status == Fared::kPassed && verdict.status != Verdict::Status::kPass) {
    outcome.status =
        verdict.status == Verdict::Status::kRefused ? Fared::kRefused : Fared::kSkipped;
    outcome.detail = verdict.message;
    // Only a case that was cut short gives no reason.
    if (outcome.status == Fared::kSkipped && outcome.detail.empty()) {
      outcome.detail = "it did not run to its end";
      report_.incomplete = "A saved case did not run to its end.";
    }
  }
  report_.skipped += outcome.status == Fared::kSkipped ? 1 : 0;
  report_.regressions.push_back(std::move(outcome));
  ShowProgress();
}

void Triage::SkipSaved(const SavedCase& saved, std::string why) {
  const std::lock_guard lock(mutex_);
  ++report_.skipped;
  report_.regressions.push_back({saved.path, Fared::kSkipped, std::move(why)});
}

void Triage::Count(Checker& checker, Verdict& verdict, std::uint64_t file_size,
                   const CaseSource& source) {
  Lock lock(mutex_);
  CountLocked(checker, verdict, checker.impatient(), file_size, source, lock);
  ShowProgress();
}

RegressionOutcome Triage::CountLocked(Checker& checker, Verdict& verdict, bool impatient,
                                      std::uint64_t file_size, const CaseSource& source,
                                      Lock& lock) {
  RegressionOutcome outcome;
  for (Failure& failure : std::exchange(verdict.failures, {})) {
    const bool may_be_slow = impatient && failure.kind == FailureKind::kHang;
    Finding finding{.failure = std::move(failure),
                    .stage = source.stage,
                    .origin = source.origin,
                    .cases_before = report_.cases,
                    .seconds_before = Seconds(),
                    .case_path = source.case_path,
                    .is_private = source.is_private};
    Worsen(outcome, Admit(checker, {std::move(finding), may_be_slow}, lock));
  }
  // A case that timed out, and then passed with time to spare, has passed.
  if (verdict.status == Verdict::Status::kFail && outcome.status == Fared::kPassed) {
    verdict.status = Verdict::Status::kPass;
  }
  Tally(verdict, outcome.status, file_size, source.stage, report_);
  if (report_.broken || report_.cases >= config_.max_cases.value_or(-1)) over_ = true;
  return outcome;
}

void Triage::ShowProgress() {
  report_.seconds = Seconds();
  if (config_.on_progress && report_.seconds - last_progress_ >= kProgressInterval) {
    last_progress_ = report_.seconds;
    config_.on_progress(report_);
  }
}

bool Triage::Add(Checker& checker, Finding finding) {
  Lock lock(mutex_);
  return Admit(checker, {std::move(finding)}, lock).status != Fared::kKnown;
}

void Triage::AdmitFormatFailures(Checker& checker, Lock& lock) {
  for (Failure& shown : checker.format().TakeFailures()) {
    std::vector<Failure> failures;
    // The probe judges one reply at a time. The whole case tells whether the unsplit read is wrong.
    if (shown.kind > FailureKind::kHang && !shown.needs_earlier_requests) {
      lock.unlock();
      failures = checker.Check(shown.failing).failures;
      lock.lock();
    }
    const bool impatient = !failures.empty() && checker.impatient();
    if (std::ranges::count(failures, FailureKind::kHang, &Failure::kind) == std::ssize(failures)) {
      failures.push_back(std::move(shown));
    }
    for (Failure& failure : failures) {
      // These files were not asked about, so one of each symptom is enough.
      const auto is_alike = [&](const Finding& one) {
        return Symptom(one.failure) == Symptom(failure);
      };
      if (config_.as_given && std::ranges::any_of(report_.findings, is_alike)) continue;
      const bool may_be_slow = impatient && failure.kind == FailureKind::kHang;
      Finding finding{.failure = std::move(failure),
                      .stage = checker.format().space().capabilities.writes ? "writer" : "probe",
                      .cases_before = report_.cases,
                      .seconds_before = Seconds()};
      Admit(checker, {std::move(finding), may_be_slow}, lock);
    }
  }
}

RegressionOutcome Triage::Admit(Checker& checker, WaitingFailure waiting, Lock& lock) {
  Finding& finding = waiting.finding;
  const Failure& failure = finding.failure;
  const bool hang = failure.kind == FailureKind::kHang;
  // Waiting out each later hang in full would use up the budget.
  if (hang && !waiting.may_be_slow && !config_.as_given) {
    has_waited_out_a_hang_ = true;
    checker.SetImpatient(true);
  }
  if (const std::optional<std::size_t> rule = config_.known.Match(failure)) {
    ++report_.known[*rule].matches;
    if (finding.has_case) covered_.Add(std::move(finding), report_.known[*rule].rule.name);
    return {.status = Fared::kKnown, .detail = report_.known[*rule].rule.name};
  }
  // It may not wait, since nothing would stand for it if the backlog let it go.
  if (waiting.may_be_slow && !has_certain_hang_) return RerunPatiently(checker, waiting, lock);
  has_certain_hang_ |= hang;

  RegressionOutcome failed{.status = Fared::kFailed, .detail = std::string(Name(failure.kind))};
  // Running its case alone would not bring such a failure about.
  const bool cannot_rerun = !finding.has_case || failure.needs_earlier_requests;
  if (config_.as_given || cannot_rerun) {
    Keep(std::move(finding));
  } else if (reported_.Covers(failure)) {
    if (!hang) covered_.Add(std::move(finding), "");
  } else {
    backlog_.Add(std::move(waiting));
  }
  return failed;
}

RegressionOutcome Triage::RerunPatiently(Checker& checker, const WaitingFailure& timeout,
                                         Lock& lock) {
  lock.unlock();
  const bool was_impatient = checker.impatient();
  checker.SetImpatient(false);
  Verdict verdict = checker.Check(timeout.finding.failure.failing);
  checker.SetImpatient(was_impatient);
  lock.lock();

  if (verdict.status == Verdict::Status::kBroken) report_.broken = verdict.message, over_ = true;
  const bool hangs = std::ranges::count(verdict.failures, FailureKind::kHang, &Failure::kind) != 0;
  report_.slow_answers += verdict.slow_answers + (hangs ? 0 : 1);
  RegressionOutcome outcome;
  for (Failure& failure : verdict.failures) {
    Finding finding = timeout.finding;
    finding.failure = std::move(failure);
    Worsen(outcome, Admit(checker, {std::move(finding)}, lock));
  }
  return outcome;
}

bool Triage::MeetsReportedTrigger(const Case& test_case) {
  const std::lock_guard lock(mutex_);
  return reported_.IsTriggeredBy(test_case);
}

bool Triage::IsExplained(const Failure& failure) {
  if (config_.known.Match(failure)) return true;
  const std::lock_guard lock(mutex_);
  return reported_.Explains(failure);
}

void Triage::CheckBehindCovered(Checker& checker, const CaseSource& source, bool all) {
  // The cases that avoid one trigger may meet another.
  constexpr int kRounds = 2;
  Lock lock(mutex_);
  for (int round = 0; round < kRounds && !Over(); ++round) {
    const std::vector<Finding> latest = covered_.TakeLatest();
    const std::uint64_t share = report_.cases / 3;
    const std::uint64_t room = share - std::min(share, cases_behind_covered_);
    const bool has_time = config_.max_cases || seconds_behind_covered_ <= Seconds() / 3;
    if (latest.empty() || (!all && (room == 0 || !has_time))) break;
    const double began = Seconds();
    lock.unlock();
    std::vector<Case> cases;
    for (auto one = latest.rbegin(); one != latest.rend() && (all || cases.size() < room); ++one) {
      std::ranges::move(CasesAvoiding(checker.format(), one->failure,
                                      std::bind_front(&Triage::IsExplained, this)),
                        std::back_inserter(cases));
    }
    if (!cases.empty()) Check(checker, cases, source);
    lock.lock();
    cases_behind_covered_ += cases.size();
    seconds_behind_covered_ += Seconds() - began;
  }
  covered_.TakeLatest();
}

void Triage::ShrinkSamples(Checker& checker) {
  constexpr std::size_t kMostTries = 400;
  constexpr double kSecondsOnOne = 2;
  const bool timed = config_.budget || !config_.max_cases;
  Lock lock(mutex_);
  while (!Over() && (!timed || seconds_sampling_ <= 0.1 + Seconds() / 10)) {
    std::optional<Finding> sample = covered_.TakeSample();
    if (!sample) return;
    const double began = Seconds();
    lock.unlock();
    std::stop_source enough;
    const std::stop_callback relay(config_.stop, [&] { enough.request_stop(); });
    std::size_t tries = 0;
    ShrinkLimits limits{.stop = enough.get_token()};
    limits.accept = [&](const Failure& smaller) {
      return checker.format().space().pins.AreKeptBy(smaller.failing);
    };
    const bool hang = sample->failure.kind == FailureKind::kHang;
    Reduction reduction;
    limits.on_verdict = [&](const Verdict& verdict) {
      NoteOtherSymptoms(
          verdict, /*impatient=*/true, *sample,
          [this](const Failure& other) { return !IsExplained(other); }, reduction);
      tries += hang && !verdict.failures.empty() ? kMostTries / 4 : 1;
      if (tries >= kMostTries) enough.request_stop();
    };
    if (timed) limits.deadline = TimeAt(std::min(SecondsLeft(), kSecondsOnOne));
    {
      const Cancellation cancellation(config_.stop, limits.deadline);
      sample->failure = Shrink(checker, sample->failure, limits);
    }
    const bool explained = IsExplained(sample->failure);
    lock.lock();
    seconds_sampling_ += Seconds() - began;
    sample->case_path.clear();
    if (!explained) Admit(checker, {std::move(*sample), /*may_be_slow=*/hang}, lock);
    AdmitOtherSymptoms(checker, reduction, lock);
  }
}

bool Triage::WouldShrink() {
  const std::lock_guard lock(mutex_);
  return !backlog_.empty() && MayShrinkNow(backlog_.Best());
}

void Triage::ShrinkSome(Checker& checker) {
  Lock lock(mutex_);
  AdmitFormatFailures(checker, lock);
  while (!backlog_.empty() && MayShrinkNow(backlog_.Best())) {
    // Under a budget, one long shrink gives way to the search, and gets twice as long next time.
    const double most = SecondsLeft() + kShrinkSecondsPastBudget;
    double seconds = most;
    if (config_.budget && !config_.first && !config_.max_cases) {
      const double turn = std::clamp(config_.budget->count() / 4, 2.0, 30.0);
      seconds = std::min(most, std::ldexp(turn, backlog_.Best().pauses));
    }
    const bool may_pause = seconds < std::min(most, config_.longest_shrink.count());
    ShrinkAndKeep(checker, backlog_.TakeBest(), seconds, may_pause, lock);
  }
}

bool Triage::MayShrinkNow(const WaitingFailure& waiting) const {
  if (Over()) return false;
  if (config_.first || config_.max_cases) return true;
  // The small stages usually find the same fault in a moment, and then it is nearly shrunk.
  const double head_start = config_.budget ? std::min(config_.budget->count() / 5, 10.0) : 0;
  const bool large = waiting.finding.failure.failing.content.size() > kLargeContent;
  if (large && Seconds() < head_start) return false;
  return seconds_shrinking_ <= Seconds() * static_cast<double>(config_.jobs) / 2;
}

void Triage::ShrinkRest(Checker& checker) {
  Lock lock(mutex_);
  AdmitFormatFailures(checker, lock);
  while (!backlog_.empty() && !(config_.first && !report_.findings.empty())) {
    const Novelty novelty = backlog_.NoveltyOf(backlog_.Best());
    const double left = SecondsLeft() + kShrinkSecondsPastBudget;
    // A new symptom is reported however little time is left. The others are most likely repeats.
    const bool has_time =
        !config_.stop.stop_requested() && !report_.broken && -SecondsLeft() < Seconds() / 5;
    if (novelty == Novelty::kRepeat || (novelty == Novelty::kNewSignature && !has_time)) return;
    const double seconds = backlog_.size() > 1 ? left / 2 : left;
    ShrinkAndKeep(checker, backlog_.TakeBest(), seconds, /*may_pause=*/false, lock);
  }
}

void Triage::ShrinkAndKeep(Checker& checker, WaitingFailure waiting, double seconds, bool may_pause,
                           Lock& lock) {
  const Failure& failure = waiting.finding.failure;
  if (reported_.Covers(failure)) return;
  const std::string signature = Signature(failure);
  std::optional<Conditions> trigger;
  if (failure.kind == FailureKind::kHang) {
    seconds = std::min(seconds, SecondsLeft() + kShrinkSecondsPastBudget - kMoreToConfirmAHang);
  }
  Reduction reduction{.status = waiting.may_be_slow ? Reduction::Status::kOnlySlow
                                                    : Reduction::Status::kUnfinished};
  if (seconds > 0 && !report_.broken && !config_.stop.stop_requested()) {
    const auto is_unknown = [this](const Failure& other) { return !config_.known.Match(other); };
    // A saved case or one of the probe's need not keep the pins.
    const Pins pins = pins_.AreKeptBy(failure.failing) ? pins_ : Pins();
    ReductionLimits limits{
        .may_pause = may_pause, .timed = !config_.max_cases, .is_unknown = is_unknown};
    limits.shrinking.stop = config_.stop;
    limits.shrinking.accept = [&](const Failure& smaller) {
      return pins.AreKeptBy(smaller.failing) && !IsExplained(smaller);
    };
    limits.shrinking.enough = [this](const Failure& smaller) {
      const std::lock_guard guard(mutex_);
      return reported_.Covers(smaller);
    };
    if (config_.budget || !config_.max_cases) {
      limits.shrinking.deadline = TimeAt(std::min(seconds, config_.longest_shrink.count()));
    }

    const double began = Seconds();
    lock.unlock();
    reduction = Reduce(checker, waiting, limits);
    if (reduction.status == Reduction::Status::kShrunk && config_.on_shrunk) {
      config_.on_shrunk(checker, waiting.finding);
    }
    const bool is_small = failure.failing.content.size() <= kLargeContent;
    if (reduction.status == Reduction::Status::kShrunk ||
        (reduction.status == Reduction::Status::kUnfinished && is_small)) {
      limits.shrinking.on_verdict = [&](const Verdict& verdict) {
        NoteOtherSymptoms(verdict, checker.impatient(), waiting.finding, is_unknown, reduction);
      };
      trigger = FindCause(checker, waiting.finding, limits.shrinking);
    }
    lock.lock();
    seconds_shrinking_ += Seconds() - began;
  }

  switch (reduction.status) {
    case Reduction::Status::kShrunk:
    case Reduction::Status::kUnfinished:
      if (const std::size_t triggers = Keep(std::move(waiting.finding), std::move(trigger));
          triggers != 0 && triggers <= kFewTriggers) {
        backlog_.Welcome(signature);
      }
      break;
    case Reduction::Status::kPaused:
      ++waiting.pauses;
      backlog_.Add(std::move(waiting));
      break;
    case Reduction::Status::kOnlySlow:
      ++report_.slow_answers;
      break;
    case Reduction::Status::kCovered:
      break;
  }
  AdmitOtherSymptoms(checker, reduction, lock);
}

void Triage::AdmitOtherSymptoms(Checker& checker, Reduction& reduction, Lock& lock) {
  report_.slow_answers += reduction.slow_answers;
  if (reduction.broken) report_.broken = reduction.broken, over_ = true;
  for (auto& [symptom, other] : reduction.other_symptoms) {
    const bool is_new =
        other.may_be_slow ? !has_certain_hang_ : backlog_.NoveltyOf(other) == Novelty::kNewSymptom;
    if (is_new && !(config_.first && over_)) Admit(checker, std::move(other), lock);
  }
  AdmitFormatFailures(checker, lock);
}

std::optional<Conditions> Triage::FindCause(Checker& checker, Finding& finding,
                                            ShrinkLimits limits) const {
  // The words would tell of a private file's bytes.
  if (finding.is_private || !finding.repeated || finding.flaky || config_.stop.stop_requested())
    return std::nullopt;
  if (config_.budget || !config_.max_cases) {
    const double left = SecondsLeft() + kShrinkSecondsPastBudget + kMostSecondsOnTrigger;
    limits.deadline = TimeAt(
        std::min(left, finding.failure.kind == FailureKind::kHang ? 1 : kMostSecondsOnTrigger));
  }
  const Cancellation cancellation(config_.stop, limits.deadline);
  const Case shrunk = finding.failure.failing;
  Trigger trigger = FindTrigger(checker, finding.failure, limits);
  if (finding.failure.failing != shrunk) finding.case_path.clear();
  finding.trigger = std::move(trigger.words);
  finding.cause_key = std::move(trigger.cause_key);
  return std::move(trigger.conditions);
}

std::size_t Triage::Keep(Finding finding, std::optional<Conditions> trigger) {
  if (config_.first && !report_.findings.empty()) return 0;
  if (config_.first) over_ = true;
  if (finding.cause_key.empty()) finding.cause_key = CauseKey(finding.failure);
  if (config_.as_given) {
    if (config_.on_finding) config_.on_finding(finding);
    report_.findings.push_back(std::move(finding));
    return 0;
  }
  return reported_.Add(std::move(finding), std::move(trigger), config_.on_finding);
}

void Triage::RerunInFreshProcess(Checker& checker) {
  constexpr std::chrono::seconds kSlowestStart(2);
  bool is_fresh = false;
  const auto rerun = [&](Finding& finding) {
    const Failure& failure = finding.failure;
    if (!finding.repeated || failure.kind <= FailureKind::kHang) return;
    if (report_.broken || config_.stop.stop_requested()) return;
    is_fresh = is_fresh || checker.subject().Restart(kSlowestStart);
    if (!is_fresh) return;
    const Verdict verdict = checker.Check(failure.failing);
    finding.flaky = verdict.status == Verdict::Status::kPass;
    finding.repeated = !finding.flaky;
  };
  for (Finding& finding : report_.findings) {
    rerun(finding);
    std::ranges::for_each(finding.symptoms, rerun);
  }
}

Report Triage::Finish() {
  const std::lock_guard lock(mutex_);
  while (!backlog_.empty() && backlog_.NoveltyOf(backlog_.Best()) == Novelty::kNewSymptom) {
    Keep(backlog_.TakeBest().finding);
  }
  if (!config_.as_given) reported_.Finish();
  report_.seconds = Seconds();
  report_.interrupted = config_.stop.stop_requested();
  return std::move(report_);
}

Report TriageFailures(Checker& checker, std::vector<Failure> failures, TriageConfig config) {
  std::optional<std::string> first_cause;
  config.on_finding = [&, save = config.on_finding](Finding& finding) {
    if (!first_cause) first_cause = finding.cause_key;
    if (save) save(finding);
  };
  const bool was_impatient = checker.impatient();
  Triage triage(std::move(config));
  for (; !failures.empty(); failures.pop_back()) {
    triage.Add(checker, {.failure = std::move(failures.back())});
    triage.ShrinkRest(checker);
  }
  checker.SetImpatient(was_impatient);
  Report report = triage.Finish();
  std::ranges::stable_partition(report.findings,
                                [&](const Finding& one) { return one.cause_key == first_cause; });
  return report;
}

}  // namespace splitcheck
