#include "findings.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "splitcheck/properties/confirm.h"
#include "splitcheck/properties/shrink_steps.h"
#include "splitcheck/properties/tally.h"

namespace splitcheck {
namespace {

// Leaves time to confirm the result within the 30 s that shrinking may add to the budget.
constexpr double kShrinkSecondsPastBudget = 18;
constexpr double kMoreToConfirmAHang = 6;
constexpr double kLongestShrink = 120;
constexpr double kProgressInterval = 0.2;

std::size_t SizeOf(const Failure& failure) { return failure.failing.content.size(); }

std::pair<bool, std::size_t> RankOf(const Finding& finding) {
  return {finding.flaky, SizeOf(finding.failure)};
}

}  // namespace

Findings::Findings(const SearchConfig& config)
    : config_(config), report_(StartReport(config.known)) {
  report_.seed = config.seed;
  report_.shard = config.shard;
}

double Findings::Seconds() const {
  return std::chrono::duration<double>(Clock::now() - start_).count();
}

double Findings::SecondsLeft() const {
  return config_.budget ? config_.budget->count() - Seconds()
                        : std::numeric_limits<double>::infinity();
}

bool Findings::Over() const { return over_ || config_.stop.stop_requested() || SecondsLeft() <= 0; }

void Findings::Describe(const Format& format) {
  const std::lock_guard lock(mutex_);
  report_.subject = format.space().capabilities.name;
  report_.capabilities = format.space().capabilities;
  report_.format = format.name();
  report_.dialect = format.DialectOf({});
  pins_ = format.space().pins;
}

void Findings::Break(const std::string& why) {
  const std::lock_guard lock(mutex_);
  report_.broken = why;
  over_ = true;
}

void Findings::Take(Checker& checker, std::span<Verdict> verdicts, const std::string& stage,
                    const std::filesystem::path& saved) {
  Lock lock(mutex_);
  const std::uint64_t cases_before = report_.cases;
  Tally(verdicts, stage, report_);
  if (!saved.empty() && verdicts[0].status == Verdict::Status::kSkipped) ++report_.skipped;
  if (report_.broken || report_.cases >= config_.max_cases.value_or(-1)) over_ = true;
  report_.seconds = Seconds();
  if (config_.on_progress && report_.seconds - last_progress_ >= kProgressInterval) {
    last_progress_ = report_.seconds;
    config_.on_progress(report_);
  }

  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    for (Failure& failure : verdicts[i].failures) {
      // Waiting out each later hang in full would use up the budget.
      if (failure.kind == FailureKind::kHang) checker.SetImpatient(true);
      if (CountIfKnown(config_.known, failure, report_) || IsReported(failure)) continue;
      backlog_.Add({{.failure = std::move(failure),
                     .stage = stage,
                     .cases_before = cases_before + i,
                     .seconds_before = report_.seconds,
                     .case_path = saved}});
    }
  }
  while (!backlog_.empty() && MayShrinkNow(backlog_.Best())) {
    // Under a budget, one long shrink gives way to the search, and gets twice as long next time.
    const double most = SecondsLeft() + kShrinkSecondsPastBudget;
    double seconds = most;
    if (config_.budget && !config_.first && !config_.max_cases) {
      const double turn = std::clamp(config_.budget->count() / 4, 2.0, 30.0);
      seconds = std::min(most, std::ldexp(turn, backlog_.Best().pauses));
    }
    const bool may_pause = seconds < std::min(most, kLongestShrink);
    Pursue(checker, backlog_.TakeBest(), seconds, may_pause, lock);
  }
}

bool Findings::MayShrinkNow(const Suspect& suspect) const {
  if (Over()) return false;
  if (config_.first || config_.max_cases) return true;
  // The small stages usually find the same fault in a moment, and then it is nearly shrunk.
  const double head_start = config_.budget ? std::min(config_.budget->count() / 5, 10.0) : 0;
  if (SizeOf(suspect.finding.failure) > kLargeContent && Seconds() < head_start) return false;
  return seconds_shrinking_ <= Seconds() * static_cast<double>(config_.jobs) / 2;
}

void Findings::Drain(Checker& checker) {
  Lock lock(mutex_);
  while (!backlog_.empty() && !(config_.first && !report_.findings.empty())) {
    const Novelty novelty = backlog_.NoveltyOf(backlog_.Best());
    const double left = SecondsLeft() + kShrinkSecondsPastBudget;
    // A new symptom is reported however little time is left. The others are most likely repeats.
    const bool has_time =
        !config_.stop.stop_requested() && !report_.broken && -SecondsLeft() < Seconds() / 5;
    if (novelty == Novelty::kRepeat || (novelty == Novelty::kNewSignature && !has_time)) return;
    const double seconds = backlog_.size() > 1 ? left / 2 : left;
    Pursue(checker, backlog_.TakeBest(), seconds, /*may_pause=*/false, lock);
  }
}

// True also of a failure that is a little smaller than the one in the report.
bool Findings::IsReported(const Failure& failure) const {
  const auto reported = reported_.find(Signature(failure));
  if (reported == reported_.end()) return false;
  const Finding& kept = report_.findings[reported->second];
  return !kept.flaky && SizeOf(kept.failure) <= 2 * SizeOf(failure) + 16;
}

bool Findings::IsAcceptable(const Failure& smaller) const {
  return pins_.AreKeptBy(smaller.failing) && !config_.known.Match(smaller);
}

ShrinkLimits Findings::LimitsFor(const Failure& failure, double seconds) {
  ShrinkLimits limits{.accept = std::bind_front(&Findings::IsAcceptable, this),
                      .enough =
                          [this](const Failure& smaller) {
                            const std::lock_guard guard(mutex_);
                            return IsReported(smaller);
                          },
                      .stop = config_.stop};
  if (config_.max_cases && !config_.budget) return limits;
  if (failure.kind == FailureKind::kHang) {
    seconds = std::min(seconds, SecondsLeft() + kShrinkSecondsPastBudget - kMoreToConfirmAHang);
  }
  const std::chrono::duration<double> allowed(std::min(seconds, kLongestShrink));
  limits.deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(allowed);
  return limits;
}

Findings::Fate Findings::Examine(Checker& checker, Finding& finding, double seconds,
                                 bool may_pause) {
  ShrinkLimits limits = LimitsFor(finding.failure, seconds);
  // Most candidates for a failure that seldom repeats pass by luck, so it soon stops shrinking.
  if (!config_.max_cases && finding.failure.kind != FailureKind::kHang &&
      !FailsAgain(checker, finding.failure)) {
    limits.deadline = std::min(limits.deadline, Clock::now() + std::chrono::seconds(1));
    may_pause = false;
  }
  Failure shrunk = Shrink(checker, finding.failure, limits);
  if (limits.enough(shrunk)) return Fate::kDropped;
  if (may_pause && Clock::now() >= limits.deadline) {
    Replace(finding, std::move(shrunk));
    return Fate::kPaused;
  }
  return Confirm(checker, std::move(shrunk), finding, config_.stop) ? Fate::kStands
                                                                    : Fate::kDropped;
}

void Findings::Pursue(Checker& checker, Suspect suspect, double seconds, bool may_pause,
                      Lock& lock) {
  Finding& finding = suspect.finding;
  if (IsReported(finding.failure)) return;
  // With no time or no subject left for a rerun, only a hang is in doubt.
  Fate fate = finding.failure.kind == FailureKind::kHang ? Fate::kDropped : Fate::kStands;
  if (seconds > 0 && !report_.broken) {
    const double began = Seconds();
    lock.unlock();
    fate = Examine(checker, finding, seconds, may_pause);
    lock.lock();
    seconds_shrinking_ += Seconds() - began;
  }
  if (fate == Fate::kStands) {
    Keep(std::move(finding));
  } else if (fate == Fate::kPaused) {
    ++suspect.pauses;
    backlog_.Add(std::move(suspect));
  }
}

void Findings::Keep(Finding finding) {
  if (config_.first && !report_.findings.empty()) return;
  const auto [place, is_new] =
      reported_.emplace(Signature(finding.failure), report_.findings.size());
  if (is_new) {
    report_.findings.emplace_back();
  } else if (RankOf(report_.findings[place->second]) <= RankOf(finding)) {
    return;
  }
  if (config_.on_finding) config_.on_finding(finding);
  report_.findings[place->second] = std::move(finding);
  if (config_.first) over_ = true;
}

Report Findings::Finish() {
  std::ranges::stable_sort(report_.findings, {}, RankOf);
  report_.seconds = Seconds();
  report_.interrupted = config_.stop.stop_requested();
  return std::move(report_);
}

}  // namespace splitcheck
