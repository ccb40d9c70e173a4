#include "properties/search/lanes.h"

#include <algorithm>
#include <array>

#include "properties/search/exhaustive_cases.h"
#include "properties/search/large_cases.h"
#include "properties/search/random_cases.h"
#include "properties/search/vocabulary.h"

namespace splitcheck {
namespace {

constexpr double kExhaustiveShare = 0.17;
constexpr double kRandomShare = 0.28;
constexpr double kLargeShare = 0.55;
constexpr std::size_t kMostSmallCasesAtOnce = 512;

// Beyond this, a subject that is merely slow could be taken for one that hangs.
constexpr double kDearestLargeCase = 3.0;

std::vector<int> ScalesOf(Shape shape) {
  if (shape == Shape::kManySplits) return {7, 10, 13};
  if (shape == Shape::kManyRecords) return {7, 11, 14, 17, 18, 21};
  if (shape == Shape::kLongRun) return {6, 10, 13, 16, 18, 20};
  return {7, 10, 13, 16, 18, 20, 22, 23};
}

// Mixes so that the streams of neighbouring seeds and parts share nothing.
std::uint64_t StreamSeed(std::uint64_t seed, Shard part) {
  return Random(seed).Below(-1) ^ Random(~part.index).Below(-1);
}

}  // namespace

Lanes::Lanes(const SearchSpace& space, const SearchConfig& config, Shard part)
    : space_(space), random_(StreamSeed(config.seed, part)) {
  const auto runs = [&](Stage stage) { return std::ranges::count(config.stages, stage) != 0; };
  if (runs(Stage::kExhaustive)) AddExhaustive(config, part);
  if (runs(Stage::kRandom)) {
    const auto next = [this](Case& value) {
      value = RandomCase(space_, random_);
      return true;
    };
    lanes_.push_back({Stage::kRandom, kRandomShare, next, {}, kMostSmallCasesAtOnce});
  }
  if (runs(Stage::kLarge)) AddLarge();
}

void Lanes::AddExhaustive(const SearchConfig& config, Shard part) {
  const auto add = [&](const ReadOptions& options, std::vector<std::string> tokens, double share) {
    auto next = [cases = ExhaustiveCases(options, std::move(tokens), config.exhaustive_length,
                                         part.index - 1, part.count)](Case& value) mutable {
      return cases.Next(value);
    };
    lanes_.push_back(
        {Stage::kExhaustive, kExhaustiveShare * share, std::move(next), {}, kMostSmallCasesAtOnce});
  };
  const ReadOptions& plain = space_.pinned_values;
  add(plain, TokensFor(plain, space_.dialect), 0.35);
  if (config.exhaustive_length) return;

  const Vocabulary vocabulary(plain, space_.dialect);
  for (const std::string_view extra : {kUtf8Bom, std::string_view(" "), {"\u00E9"}}) {
    add(plain,
        {vocabulary.Encoded({vocabulary.letters()[0]}),
         vocabulary.Encoded(vocabulary.terminators().front()),
         vocabulary.Encoded(std::string(extra))},
        0.04);
  }
  const std::vector<ReadOptions> settings = SmallOptions(space_);
  for (std::size_t i = 1; i < settings.size(); ++i) {
    add(settings[i], TokensFor(settings[i], space_.dialect),
        0.53 / static_cast<double>(settings.size() - 1));
  }
}

void Lanes::AddLarge() {
  const std::size_t first = lanes_.size();
  for (const Shape shape : kShapes) {
    std::optional<int> previous;
    for (const int bits : ScalesOf(shape)) {
      auto next = [this, shape, bits, ordinal = std::uint64_t{0}](Case& value) mutable {
        value = LargeCase(space_, shape, std::uint64_t{1} << bits, ordinal++, random_);
        return true;
      };
      // Edges have the most combinations of token, phase and cut to get through.
      Lane lane{Stage::kLarge, shape == Shape::kEdges ? 3.0 : 1.0, next};
      if (previous) lane.growth = 1 << (bits - *previous);
      lane.most_at_once = bits <= 13 ? 32 : 1;
      lanes_.push_back(std::move(lane));
      previous = bits;
    }
  }
  double total = 0;
  for (std::size_t i = first; i < lanes_.size(); ++i) total += lanes_[i].share;
  for (std::size_t i = first; i < lanes_.size(); ++i) lanes_[i].share *= kLargeShare / total;
}

// Nothing until the next smaller scale has been measured.
std::optional<double> Lanes::FirstCaseEstimate(std::size_t index) const {
  const Lane& lane = lanes_[index];
  if (!lane.growth) return 0.0;
  const Lane& smaller = lanes_[index - 1];
  if (smaller.cases == 0) return std::nullopt;
  const double typical = smaller.spent / static_cast<double>(smaller.cases);
  // A subject that has been worse than linear so far is expected to stay so.
  double growth = *lane.growth;
  if (smaller.growth) {
    const double last_growth = smaller.dearest_case / lanes_[index - 2].dearest_case;
    growth *= std::clamp(last_growth / *smaller.growth, 1.0, growth);
  }
  return std::max(typical - cheapest_case_, 0.0) * growth;
}

Lane* Lanes::Next(double seconds_left) {
  Lane* next = nullptr;
  double least = 0;
  for (std::size_t i = 0; i < lanes_.size(); ++i) {
    Lane& lane = lanes_[i];
    if (lane.ended) continue;
    // A lane's first case is its most telling, so it may start well before its share covers it.
    constexpr double kPartOfFirstCaseToWaitFor = 0.15;
    double due = lane.spent;
    if (lane.cases == 0) {
      const std::optional<double> estimate = FirstCaseEstimate(i);
      if (!estimate || *estimate > std::min(kDearestLargeCase, seconds_left)) continue;
      due = kPartOfFirstCaseToWaitFor * *estimate;
    } else if (lane.growth && lane.dearest_case - cheapest_case_ > seconds_left) {
      continue;
    }
    if (next == nullptr || due / lane.share < least) {
      next = &lane;
      least = due / lane.share;
    }
  }
  return next;
}

void Lanes::Charge(Lane& lane, std::size_t cases, double seconds) {
  if (cases == 0) return;
  const double each = seconds / static_cast<double>(cases);
  lane.spent += seconds;
  lane.cases += cases;
  lane.dearest_case = std::max(lane.dearest_case, each);
  if (lane.stage == Stage::kLarge) cheapest_case_ = std::min(cheapest_case_, each);
}

}  // namespace splitcheck
