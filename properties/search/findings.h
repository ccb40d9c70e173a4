// What a search's workers share: the report, and which failures it already has.
#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string>

#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/search.h"

namespace splitcheck {

class Findings {
 public:
  explicit Findings(const SearchConfig& config);

  double Seconds() const;
  double SecondsLeft() const;

  // Whether the search should end: out of time or cases, stopped, broken, or done after one.
  bool Over() const;

  void Describe(const Capabilities& capabilities, const Dialect& dialect);
  void Break(const std::string& why);

  // Counts verdicts, and shrinks and keeps the failures among them that are new. `saved` is the
  // file that they came from, if any.
  void Take(Checker& checker, std::span<Verdict> verdicts, const std::string& stage,
            const std::filesystem::path& saved = {});

  Report Finish();

 private:
  bool IsWorthShrinking(const Failure& failure);
  bool IsReported(const Failure& failure);
  void Pursue(Checker& checker, Finding finding);
  void Keep(Finding finding);

  const SearchConfig& config_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::atomic<bool> over_ = false;

  std::mutex mutex_;  // Guards the rest.
  Report report_;
  std::map<std::string, std::uint64_t> sightings_;  // By signature before shrinking.
  std::set<std::string> symptoms_;
  std::map<std::string, std::size_t> reported_;  // Signature to index in the report.
  double seconds_on_repeats_ = 0;
  double last_progress_ = 0;
};

}  // namespace splitcheck
