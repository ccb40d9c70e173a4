// Runs variants of a failing case, within a bound.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "splitcheck/properties/shrink.h"

namespace splitcheck {

// None: the format declined to make it.
using Variant = std::optional<Case>;

class Experiments {
 public:
  Experiments(Checker& checker, const ShrinkLimits& limits);
  Experiments(const Experiments&) = delete;
  Experiments& operator=(const Experiments&) = delete;
  ~Experiments() { checker_.SetImpatient(was_impatient_); }

  // One verdict for each. A variant that was declined, breaks a pin or is past the bound is
  // skipped.
  std::vector<Verdict> Run(std::vector<Variant> variants);

  Format& format() const { return checker_.format(); }
  const Capabilities& capabilities() const { return checker_.subject().capabilities(); }

 private:
  Checker& checker_;
  const ShrinkLimits& limits_;
  const bool was_impatient_;
  std::size_t cases_left_ = 200;
  std::size_t bytes_left_ = std::size_t{256} << 20;
};

// The failure in `verdict` that has the symptom of `like`, or null.
const Failure* FailureLike(const Verdict& verdict, const Failure& like);

// With a few bytes of filler at `offset`, as few as the format takes, in a multiple of `step`.
Variant WithFiller(Format& format, const Case& test_case, std::uint64_t offset, Pad::Filler filler,
                   std::uint64_t step = 1);

}  // namespace splitcheck
