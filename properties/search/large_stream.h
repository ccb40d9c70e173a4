// Large cases of one shape and scale. The stream starts only once the next smaller scale has been
// timed, so that a subject which is merely slow is not taken for one that hangs.
#pragma once

#include <deque>
#include <vector>

#include "case_stream.h"
#include "splitcheck/properties/format.h"

namespace splitcheck {

class LargeStream final : public CaseStream {
 public:
  // `smaller` is the stream of the next smaller scale, if there is one.
  LargeStream(LargeShape shape, std::uint64_t scale, Random& random, LargeStream* smaller);

  bool Next(Case& test_case) override;
  std::optional<double> Estimate(double seconds_left) override;
  void Measured(double seconds) override;

 private:
  struct Draw {
    std::uint64_t ordinal = 0;
    std::uint64_t seed = 0;
    double linear_estimate = 0;
    double estimate = 0;
  };

  const LargeShape shape_;
  const std::uint64_t scale_;
  Random& random_;
  bool is_independent_;  // It makes its own draws, and waits for the smaller stream no longer.
  LargeStream* larger_ = nullptr;
  std::uint64_t ordinal_ = 0;
  int misses_ = 0;  // Draws in a row that gave no case.
  std::deque<Draw> ready_;
  std::vector<Draw> running_;
};

}  // namespace splitcheck
