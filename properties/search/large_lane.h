// Large cases of one shape and scale. The lane starts only once the next smaller scale has been
// timed, so that a subject which is merely slow is not taken for one that hangs.
#pragma once

#include <deque>
#include <vector>

#include "properties/search/lane.h"
#include "properties/search/large_cases.h"

namespace splitcheck {

class LargeLane final : public Lane {
 public:
  // `smaller` is the lane of the next smaller scale, if there is one.
  LargeLane(const SearchSpace& space, Shape shape, std::uint64_t scale, Random& random,
            LargeLane* smaller);

  bool Next(Case& value) override;
  std::optional<double> Estimate(double seconds_left) override;
  void Measured(double seconds) override;

 private:
  struct Recipe {
    std::uint64_t ordinal = 0;
    std::uint64_t seed = 0;
    double linear_estimate = 0;
    double estimate = 0;
  };

  const SearchSpace& space_;
  const Shape shape_;
  const std::uint64_t scale_;
  Random& random_;
  bool is_free_;  // It makes its own recipes, and waits for the smaller lane no longer.
  LargeLane* larger_ = nullptr;
  std::uint64_t ordinal_ = 0;
  std::deque<Recipe> ready_;
  std::vector<Recipe> running_;
};

}  // namespace splitcheck
