// The one path from a failure to a report: is it known, shrink it, confirm it, group it, save it.
//
// Every failure that is seen ends as reported (itself, or by a finding that stands for it), as
// covered by a named rule, or as a slow answer that is counted.
//
//   Triage triage({.known = known, .on_finding = Save});
//   triage.Describe(checker.format());
//   for (const Case& one : cases) triage.Check(checker, {&one, 1}, {.stage = "random"});
//   triage.ShrinkRest(checker);
//   Report report = triage.Finish();
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "splitcheck/properties/backlog.h"
#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/covered.h"
#include "splitcheck/properties/reported.h"
#include "splitcheck/properties/shrink.h"

namespace splitcheck {

struct Reduction;

struct TriageConfig {
  // As in SearchConfig.
  std::optional<std::chrono::duration<double>> budget;
  std::optional<std::uint64_t> max_cases;
  bool first = false;
  std::size_t jobs = 1;
  KnownFailures known;

  // Each failure is a finding of its own, and is neither shrunk nor rerun.
  bool as_given = false;
  std::chrono::duration<double> longest_shrink = std::chrono::minutes(2);

  // Called with a failure that was shrunk to the end and then repeated, before it is grouped. It
  // may run further cases, and is the place to clear `is_private`. Workers may call it at once.
  std::function<void(Checker&, Finding&)> on_shrunk;
  // As in SearchConfig.
  std::function<void(Finding&)> on_finding;
  std::function<void(const Report&)> on_progress;
  std::stop_token stop;
};

// Where cases came from. Their findings get these fields.
struct CaseSource {
  std::string stage;
  std::string origin;
  bool is_private = false;
  std::filesystem::path case_path;
};

// Several workers may share one, each with its own checker.
class Triage {
 public:
  explicit Triage(TriageConfig config);

  double Seconds() const;
  double SecondsLeft() const;

  // Whether the run should end: out of time or cases, stopped, broken, or done after one finding.
  bool Over() const;

  // Notes the subject and its format in the report. Shrinking then keeps the format's pins.
  void Describe(const Format& format);
  // For the fields that only the caller knows. Setting `broken` ends the run.
  void EditReport(const std::function<void(Report&)>& edit);

  // Runs and counts the cases, and takes their failures out of the verdicts that it returns.
  // A reader in this process is cut short at the end of the budget, and then they are skipped.
  std::vector<Verdict> Check(Checker& checker, std::span<const Case> cases,
                             const CaseSource& source);
  // The same for a saved case, whose outcome it notes by name.
  void CheckSaved(Checker& checker, const SavedCase& saved);
  void SkipSaved(const SavedCase& saved, std::string why);

  // Counts a verdict that the caller has reached in its own way, and takes its failures.
  void Count(Checker& checker, Verdict& verdict, std::uint64_t file_size, const CaseSource& source);
  // Takes a failure that belongs to no counted case. False if a known failure covers it. One that
  // has no case is reported as it is.
  bool Add(Checker& checker, Finding finding);

  // Whether `test_case` would only show a cause that is already reported, so a search may skip it.
  bool MeetsReportedTrigger(const Case& test_case);

  // Runs cases that are like the latest covered failures but avoid what covers them: `all`, or
  // as many as fit in a third of the run.
  void CheckBehindCovered(Checker& checker, const CaseSource& source, bool all);
  // Shrinks a sample of the covered failures, and takes those that are then no longer covered.
  void ShrinkSamples(Checker& checker);

  // Whether ShrinkSome has a failure to start on.
  bool WouldShrink();
  // Shrinks some of the failures that wait, in at most half of the run's time. This and the
  // next first take those that the subject has shown to the checker's format.
  void ShrinkSome(Checker& checker);
  // Shrinks those that still wait, once the cases have been run.
  void ShrinkRest(Checker& checker);

  // Marks as flaky the findings that a replay would not show, unless the subject takes seconds to
  // start. Call it when no other worker is left.
  void RerunInFreshProcess(Checker& checker);

  // A new symptom that still waits is reported unshrunk.
  Report Finish();

 private:
  using Clock = std::chrono::steady_clock;
  using Lock = std::unique_lock<std::mutex>;

  // These need the lock. Those that are given it let go of it while they run the subject.
  RegressionOutcome CountLocked(Checker& checker, Verdict& verdict, bool impatient,
                                std::uint64_t file_size, const CaseSource& source, Lock& lock);
  // kFailed, kKnown, or kPassed for what was only a slow answer.
  RegressionOutcome Admit(Checker& checker, WaitingFailure waiting, Lock& lock);
  RegressionOutcome RerunPatiently(Checker& checker, const WaitingFailure& timeout, Lock& lock);
  void AdmitFormatFailures(Checker& checker, Lock& lock);
  void AdmitOtherSymptoms(Checker& checker, Reduction& reduction, Lock& lock);
  bool MayShrinkNow(const WaitingFailure& waiting) const;
  void ShrinkAndKeep(Checker& checker, WaitingFailure waiting, double seconds, bool may_pause,
                     Lock& lock);
  // Returns how many triggers its cause has.
  std::size_t Keep(Finding finding, std::optional<Conditions> trigger = std::nullopt);
  void ShowProgress();

  // These run without it.
  bool IsExplained(const Failure& failure);
  std::optional<Conditions> FindCause(Checker& checker, Finding& finding,
                                      ShrinkLimits limits) const;
  static Clock::time_point TimeAt(double seconds_from_now);
  std::vector<Verdict> Run(Checker& checker, std::span<const Case> cases) const;

  const TriageConfig config_;
  const Clock::time_point start_ = Clock::now();
  std::atomic<bool> over_ = false;
  std::atomic<bool> has_waited_out_a_hang_ = false;

  std::mutex mutex_;  // Guards the rest.
  Pins pins_;
  Report report_;
  Backlog backlog_;
  Reported reported_{report_.findings};
  bool has_certain_hang_ = false;  // One that no rule covers is waiting or reported.
  CoveredFailures covered_;
  std::uint64_t cases_behind_covered_ = 0;
  double seconds_behind_covered_ = 0;
  double seconds_sampling_ = 0;
  double seconds_shrinking_ = 0;
  double last_progress_ = 0;
};

// Takes failures that were seen together through a triage of their own, the last one first. Its
// finding comes first, and is followed by those of any other cause that was met.
Report TriageFailures(Checker& checker, std::vector<Failure> failures, TriageConfig config);

}  // namespace splitcheck
