// Failures that a rule or a trigger covers. Some are looked at again, since a covered failure may
// be another fault's, or may hide one in the same file.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "splitcheck/properties/report.h"

namespace splitcheck {

class CoveredFailures {
 public:
  // `by` names what covers it.
  void Add(Finding finding, const std::string& by);

  // Those since the last call, or the first of them.
  std::vector<Finding> TakeLatest() { return std::exchange(latest_, {}); }

  // The smallest that waits to be shrunk. Of each symptom under each rule, the first is sampled,
  // the fourth, the sixteenth and so on.
  std::optional<Finding> TakeSample();

 private:
  std::vector<Finding> latest_;
  std::size_t latest_bytes_ = 0;
  std::map<std::string, std::uint64_t> sightings_;
  std::map<std::string, Finding> samples_;
};

}  // namespace splitcheck
