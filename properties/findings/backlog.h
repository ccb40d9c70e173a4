// The failures that wait to be shrunk. One fault fails in many cases, under many options that
// shrinking would remove, so only a few of each sort are kept, and the most promising goes first.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "splitcheck/properties/report.h"

namespace splitcheck {

struct Suspect {
  Finding finding;
  int pauses = 0;  // How often its shrinking has run out of time.
};

// How likely a failure is to be of a fault that has not been seen.
enum class Novelty { kNewSymptom, kNewSignature, kRepeat };

class Backlog {
 public:
  bool empty() const { return waiting_.empty(); }
  std::size_t size() const { return waiting_.size(); }

  // Keeps the smallest failure of each signature. One that has been taken before is let in less and
  // less often, in case it is another fault this time.
  void Add(Suspect suspect);

  // The most novel, and of those the smallest. The backlog must not be empty.
  const Suspect& Best() const { return BestEntry()->second; }
  Suspect TakeBest();

  Novelty NoveltyOf(const Suspect& suspect) const;

 private:
  using Waiting = std::map<std::string, Suspect>;  // By signature.

  Waiting::const_iterator BestEntry() const;

  Waiting waiting_;
  std::set<std::string> symptoms_taken_;
  std::map<std::string, std::uint64_t> sightings_since_taken_;  // By signature.
};

}  // namespace splitcheck
