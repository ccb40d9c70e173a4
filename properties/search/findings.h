// What a search's workers share: the report, and the failures that wait to be shrunk.
#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <span>
#include <string>

#include "splitcheck/properties/backlog.h"
#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/search.h"
#include "splitcheck/properties/shrink.h"

namespace splitcheck {

class Findings {
 public:
  explicit Findings(const SearchConfig& config);

  double Seconds() const;
  double SecondsLeft() const;

  // Whether the search should end: out of time or cases, stopped, broken, or done after one.
  bool Over() const;

  void Describe(const Format& format);
  void Break(const std::string& why);

  // Counts verdicts, and notes the failures among them that may be new. Then it shrinks some of
  // those that wait, in at most half of the time. `saved` is the file that the verdicts came from.
  void Take(Checker& checker, std::span<Verdict> verdicts, const std::string& stage,
            const std::filesystem::path& saved = {});

  // Shrinks the failures that still wait, once the search is over.
  void Drain(Checker& checker);

  Report Finish();

 private:
  using Clock = std::chrono::steady_clock;
  using Lock = std::unique_lock<std::mutex>;
  enum class Fate { kStands, kPaused, kDropped };

  // These need the lock, and Pursue lets go of it while it works.
  bool IsReported(const Failure& failure) const;
  bool MayShrinkNow(const Suspect& suspect) const;
  void Pursue(Checker& checker, Suspect suspect, double seconds, bool may_pause, Lock& lock);
  void Keep(Finding finding);

  // These run without it. Examine shrinks for up to `seconds`, and confirms the result.
  Fate Examine(Checker& checker, Finding& finding, double seconds, bool may_pause);
  ShrinkLimits LimitsFor(const Failure& failure, double seconds);
  bool IsAcceptable(const Failure& smaller) const;

  const SearchConfig& config_;
  Pins pins_;
  const Clock::time_point start_ = Clock::now();
  std::atomic<bool> over_ = false;

  std::mutex mutex_;  // Guards the rest.
  Report report_;
  Backlog backlog_;
  std::map<std::string, std::size_t> reported_;  // Signature to index in the report.
  double seconds_shrinking_ = 0;
  double last_progress_ = 0;
};

}  // namespace splitcheck
