// The findings of a run, one for each cause, and the triggers that have been found for them.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "splitcheck/properties/conditions.h"
#include "splitcheck/properties/report.h"

namespace splitcheck {

// For a failure whose trigger is not known. Failures with one key are taken to have one cause.
std::string CauseKey(const Failure& failure);

// Whether `one` should be read first: silently wrong records come before errors, default options
// before unusual ones, and then small files before large.
bool ComesBefore(const Finding& one, const Finding& other);

class Reported {
 public:
  explicit Reported(std::vector<Finding>& findings) : findings_(findings) {}

  // Whether `failure` has a symptom that is reported, and meets a trigger.
  bool Explains(const Failure& failure) const;

  // Whether it is explained, or is like a finding that has no trigger and is about as small.
  bool Covers(const Failure& failure) const;

  // Whether `test_case` would likely hang or crash as a finding does, which is slow to see again.
  bool IsTriggeredBy(const Case& test_case) const;

  // Keeps `finding` as a new cause, or as a symptom of its cause unless that has a better one of
  // the same. If so, it first calls `save`, if that is set. Returns how many triggers its cause
  // has.
  std::size_t Add(Finding finding, std::optional<Conditions> trigger,
                  const std::function<void(Finding&)>& save);

  // Leaves the causes in the order in which they should be read.
  void Finish();

 private:
  struct CauseTrigger {
    std::string cause_key;
    FailureKind kind;
    Oracle oracle;
    Conditions conditions;
  };

  bool IsVariant(const Finding& finding, const Finding& cause) const;
  Finding* CauseOf(const Finding& finding);

  std::vector<Finding>& findings_;
  std::vector<CauseTrigger> triggers_;
  std::set<std::string> symptoms_;
  std::map<std::string, std::string> aliases_;  // From the key of a variant to its cause's.
};

}  // namespace splitcheck
