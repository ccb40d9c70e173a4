#pragma once

#include <optional>

#include "splitcheck/properties/case.h"

namespace splitcheck {

// A stream of cases of one sort.
class CaseStream {
 public:
  virtual ~CaseStream() = default;

  // Overwrites `test_case`, reusing its memory. False if there is no case, for now or for good.
  virtual bool Next(Case& test_case) = 0;

  // What the next case will cost beyond a bare request; nothing if there is no case that takes
  // under `seconds_left`.
  virtual std::optional<double> Estimate(double seconds_left) = 0;

  // What each of the cases since the last call did cost beyond a bare request.
  virtual void Measured(double /*seconds*/) {}
};

}  // namespace splitcheck
