// The failures that wait to be shrunk. One fault fails in many cases, under many options that
// shrinking would remove, so only a few of each sort are kept, and the most promising goes first.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "splitcheck/properties/report.h"

namespace splitcheck {

struct WaitingFailure {
  Finding finding;
  // It is a hang, but the subject was not given its full time: see Subject::SetImpatient.
  bool may_be_slow = false;
  int pauses = 0;  // How often its shrinking has run out of time.
};

// How likely a failure is to be of a fault that has not been seen. Any but a new symptom has a
// finding that stands for it.
enum class Novelty { kNewSymptom, kNewSignature, kRepeat };

class Backlog {
 public:
  bool empty() const { return waiting_.empty(); }
  std::size_t size() const { return waiting_.size(); }

  // Keeps the smallest failure of each signature, but never one that may be only slow in place of
  // a certain one. A signature that has been taken before is let in less and less often, in case it
  // is another fault this time.
  void Add(WaitingFailure waiting);

  // The most novel, and of those the smallest. The backlog must not be empty.
  const WaitingFailure& Best() const { return BestEntry()->second; }
  WaitingFailure TakeBest();

  // Lets the next failure of this signature in at once.
  void Welcome(const std::string& signature);

  Novelty NoveltyOf(const WaitingFailure& waiting) const;

 private:
  using BySignature = std::map<std::string, WaitingFailure>;

  BySignature::const_iterator BestEntry() const;

  BySignature waiting_;
  std::set<std::string> symptoms_taken_;
  std::map<std::string, std::uint64_t> sightings_since_taken_;  // By signature.
};

}  // namespace splitcheck
