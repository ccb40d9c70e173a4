// Shares a worker's time among the stages. Each stage is a set of lanes, each an endless or finite
// stream of cases, and the lane that is furthest behind its share goes next.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "properties/search/search_space.h"
#include "splitcheck/properties/search.h"

namespace splitcheck {

struct Lane {
  Stage stage = Stage::kRandom;
  double share = 1;
  // Overwrites the case. False at the lane's end.
  std::function<bool(Case&)> next;
  // For a large shape, the lane before this one has the same shape, this many times smaller.
  std::optional<double> growth;
  std::size_t most_at_once = 1;

  double spent = 0;
  std::uint64_t cases = 0;
  double dearest_case = 0;
  bool ended = false;
};

class Lanes {
 public:
  // `part` is this worker's among all the workers of all the shards.
  Lanes(const SearchSpace& space, const SearchConfig& config, Shard part);
  Lanes(const Lanes&) = delete;
  Lanes& operator=(const Lanes&) = delete;

  // Null when all have ended. A lane whose one case would outlast `seconds_left` is passed over.
  Lane* Next(double seconds_left);

  void Charge(Lane& lane, std::size_t cases, double seconds);

 private:
  void AddExhaustive(const SearchConfig& config, Shard part);
  void AddLarge();
  std::optional<double> FirstCaseEstimate(std::size_t index) const;

  const SearchSpace& space_;
  Random random_;
  std::vector<Lane> lanes_;
  double cheapest_case_ = 1e9;  // What a request costs whatever its size.
};

}  // namespace splitcheck
