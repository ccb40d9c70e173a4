// The findings of a run, one for each cause.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "splitcheck/properties/report.h"

namespace splitcheck {

// Failures with one key are taken to have one cause.
std::string CauseKey(const Failure& failure);

class Reported {
 public:
  explicit Reported(std::vector<Finding>& findings) : findings_(findings) {}

  // Whether `failure` has a cause that is reported, by a case that is about as small.
  bool Covers(const Failure& failure) const;

  // Whether `test_case` is known to bring about a cause that is reported.
  bool IsTriggeredBy(const Case& test_case) const;

  // Keeps `finding` if its cause is new, or in place of a worse one of its cause. In either event
  // it first calls `save`, if that is set.
  void Add(Finding finding, const std::function<void(Finding&)>& save);

  // Those that repeat come first, and then the smallest.
  void Sort();

 private:
  std::vector<Finding>& findings_;
};

}  // namespace splitcheck
