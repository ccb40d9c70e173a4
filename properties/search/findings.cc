#include "properties/search/findings.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "properties/search/tally.h"
#include "splitcheck/properties/shrink.h"
#include "splitcheck/properties/stop.h"

namespace splitcheck {
namespace {

// Leaves time to confirm the result within the 30 s that shrinking may add to the budget.
constexpr double kShrinkSecondsPastBudget = 18;
constexpr double kLongestShrink = 120;
constexpr double kProgressInterval = 0.2;

std::optional<Failure> FailsAgain(Checker& checker, const Failure& failure) {
  for (Failure& again : checker.Check(failure.failing).failures) {
    if (Symptom(again) == Symptom(failure)) return std::move(again);
  }
  return std::nullopt;
}

}  // namespace

Findings::Findings(const SearchConfig& config)
    : config_(config), report_(StartReport(config.known)) {
  report_.seed = config.seed;
  report_.shard = config.shard;
}

double Findings::Seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

double Findings::SecondsLeft() const {
  return config_.budget ? config_.budget->count() - Seconds()
                        : std::numeric_limits<double>::infinity();
}

bool Findings::Over() const { return over_ || StopRequested() || SecondsLeft() <= 0; }

void Findings::Describe(const Capabilities& capabilities, const Dialect& dialect) {
  const std::lock_guard lock(mutex_);
  report_.subject = capabilities.name;
  report_.dialect = dialect;
}

void Findings::Break(const std::string& why) {
  const std::lock_guard lock(mutex_);
  report_.broken = why;
  over_ = true;
}

void Findings::Take(Checker& checker, std::span<Verdict> verdicts, const std::string& stage,
                    const std::filesystem::path& saved) {
  std::unique_lock lock(mutex_);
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
      if (config_.first && !report_.findings.empty()) return;
      // Waiting out each later hang in full would use up the budget.
      if (failure.kind == FailureKind::kHang) checker.SetImpatient(true);
      if (CountIfKnown(config_.known, failure, report_) || !IsWorthShrinking(failure)) continue;
      Finding finding{.failure = std::move(failure),
                      .stage = stage,
                      .cases_before = cases_before + i,
                      .seconds_before = Seconds(),
                      .case_path = saved};
      lock.unlock();
      Pursue(checker, std::move(finding));
      lock.lock();
    }
  }
}

// One fault fails in many cases, under many options that shrinking would remove. A few of each
// sort are shrunk, less and less often, in case one of them is another fault.
bool Findings::IsWorthShrinking(const Failure& failure) {
  const std::string signature = Signature(failure);
  const auto reported = reported_.find(signature);
  if (reported != reported_.end()) {
    const Finding& kept = report_.findings[reported->second];
    const bool far_smaller =
        2 * failure.failing.content.size() + 16 < kept.failure.failing.content.size();
    if (!kept.flaky && !far_smaller) return false;
  }
  if (symptoms_.insert(Symptom(failure)).second) return true;
  if (!config_.max_cases && (Over() || seconds_on_repeats_ > Seconds() / 2)) return false;
  return std::has_single_bit(++sightings_[signature]);
}

bool Findings::IsReported(const Failure& failure) {
  const std::lock_guard lock(mutex_);
  const auto reported = reported_.find(Signature(failure));
  if (reported == reported_.end()) return false;
  const Finding& kept = report_.findings[reported->second];
  return !kept.flaky &&
         kept.failure.failing.content.size() <= 2 * failure.failing.content.size() + 16;
}

void Findings::Pursue(Checker& checker, Finding finding) {
  const double began = Seconds();
  const std::chrono::duration<double> allowed(
      std::min(SecondsLeft() + kShrinkSecondsPastBudget, kLongestShrink));
  ShrinkLimits limits;
  if (!config_.max_cases) {
    limits.deadline = std::chrono::steady_clock::now() +
                      std::chrono::duration_cast<std::chrono::nanoseconds>(allowed);
  }
  limits.accept = [&](const Failure& smaller) {
    for (const Option option : config_.pinned) {
      ReadOptions pinned = smaller.failing.options;
      CopyOption(option, config_.pinned_values, pinned);
      if (pinned != smaller.failing.options) return false;
    }
    return !config_.known.Match(smaller);
  };
  limits.enough = [&](const Failure& smaller) { return IsReported(smaller); };
  Failure shrunk = Shrink(checker, finding.failure, limits);
  if (IsReported(shrunk)) {
    const std::lock_guard lock(mutex_);
    seconds_on_repeats_ += Seconds() - began;
    return;
  }

  const bool was_impatient = checker.impatient();
  checker.SetImpatient(false);
  std::optional<Failure> confirmed = FailsAgain(checker, shrunk);
  if (!confirmed && shrunk.failing != finding.failure.failing) {
    confirmed = FailsAgain(checker, finding.failure);
  }
  // A hang that does not come again with patience was only a slow answer.
  const bool hasty = shrunk.kind == FailureKind::kHang;
  checker.SetImpatient(was_impatient && (confirmed || !hasty));
  if (!confirmed && hasty && !StopRequested()) return;

  finding.flaky = !confirmed && !StopRequested();
  Failure kept = confirmed ? std::move(*confirmed) : std::move(shrunk);
  if (kept.failing != finding.failure.failing) finding.case_path.clear();
  finding.failure = std::move(kept);
  Keep(std::move(finding));
}

void Findings::Keep(Finding finding) {
  const std::lock_guard lock(mutex_);
  if (config_.first && !report_.findings.empty()) return;
  const auto [place, is_new] =
      reported_.emplace(Signature(finding.failure), report_.findings.size());
  if (is_new) {
    report_.findings.emplace_back();
  } else {
    const auto rank = [](const Finding& one) {
      return std::pair(one.flaky, one.failure.failing.content.size());
    };
    if (rank(report_.findings[place->second]) <= rank(finding)) return;
  }
  if (config_.on_finding) config_.on_finding(finding);
  report_.findings[place->second] = std::move(finding);
  if (config_.first) over_ = true;
}

Report Findings::Finish() {
  std::ranges::stable_sort(report_.findings, {}, [](const Finding& finding) {
    return std::pair(finding.flaky, finding.failure.failing.content.size());
  });
  report_.seconds = Seconds();
  report_.interrupted = StopRequested();
  return std::move(report_);
}

}  // namespace splitcheck
