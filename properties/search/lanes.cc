#include "properties/search/lanes.h"

#include <algorithm>

#include "properties/search/case_edits.h"
#include "properties/search/exhaustive_cases.h"
#include "properties/search/large_lane.h"
#include "properties/search/random_cases.h"
#include "properties/search/survey_cases.h"
#include "properties/search/vocabulary.h"

namespace splitcheck {
namespace {

constexpr double kExhaustiveShare = 0.13;
constexpr double kLargeShare = 0.6;

// As powers of two.
std::vector<int> ScalesOf(Shape shape) {
  if (shape == Shape::kManySplits) return {7, 10, 13};
  if (shape == Shape::kManyRecords) return {7, 11, 14, 17, 18, 21};
  if (shape == Shape::kLongRun) return {6, 10, 13, 16, 18, 20};
  if (shape == Shape::kOddRecords) return {10, 13, 16, 18, 20, 22};
  return {7, 10, 13, 16, 18, 20, 22, 23};
}

// Most buffers and batches are of middling size, and edges have the most combinations of token,
// phase and cut to get through.
double WeightOf(Shape shape, int bits) {
  const double by_scale = bits > 20 || bits < 10 ? 0.5 : bits > 10 && bits < 18 ? 2 : 1;
  return by_scale * (shape == Shape::kEdges ? 2.5 : 1);
}

// Mixes so that the streams of neighbouring seeds and parts share nothing.
std::uint64_t StreamSeed(std::uint64_t seed, Shard part) {
  return Random(seed).Below(-1) ^ Random(~part.index).Below(-1);
}

class SmallLane final : public Lane {
 public:
  explicit SmallLane(std::function<bool(Case&)> next) : next_(std::move(next)) {}

  bool Next(Case& value) override {
    ended_ = !next_(value);
    return !ended_;
  }
  std::optional<double> Estimate(double /*seconds_left*/) override {
    return ended_ ? std::nullopt : std::optional(0.0);
  }

 private:
  std::function<bool(Case&)> next_;
  bool ended_ = false;
};

}  // namespace

Lanes::Lanes(const SearchSpace& space, const SearchConfig& config, Shard part)
    : space_(space), random_(StreamSeed(config.seed, part)) {
  const auto runs = [&](Stage stage) { return std::ranges::count(config.stages, stage) != 0; };
  if (runs(Stage::kExhaustive)) AddExhaustive(config, part);
  if (runs(Stage::kRandom)) AddRandom();
  if (runs(Stage::kLarge)) AddLarge();
}

void Lanes::Add(Stage stage, double share, std::unique_ptr<Lane> lane, std::size_t most_at_once) {
  // An engine reads the files of a batch in one job if they have the same options and splitting,
  // as an exhaustive lane's do. Then many cost little more than one.
  const std::size_t eighth =
      std::clamp<std::size_t>(space_.capabilities.batch / 8, 1, most_at_once);
  const std::size_t least = stage == Stage::kExhaustive ? eighth : 1;
  const std::size_t first_turn = std::max(least, std::min<std::size_t>(eighth, 4));
  accounts_.push_back({stage, share, std::move(lane), least, most_at_once, first_turn});
}

void Lanes::AddSmall(Stage stage, double share, std::function<bool(Case&)> next) {
  Add(stage, share, std::make_unique<SmallLane>(std::move(next)), /*most_at_once=*/512);
}

void Lanes::AddExhaustive(const SearchConfig& config, Shard part) {
  const auto add = [&](const ReadOptions& options, std::vector<std::string> tokens, double share) {
    const ExhaustiveCases cases(options, std::move(tokens), config.exhaustive_length,
                                part.index - 1, part.count);
    AddSmall(Stage::kExhaustive, kExhaustiveShare * share,
             std::bind_front(&ExhaustiveCases::Next, cases));
  };
  const ReadOptions& plain = space_.pinned_values;
  add(plain, TokensFor(plain, space_.dialect), 0.4);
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
    // With the whole delimiter as a token too, its near misses come among the first strings.
    std::vector<std::string> tokens = TokensFor(settings[i], space_.dialect);
    const std::string whole =
        Vocabulary(settings[i], space_.dialect).Encoded(settings[i].delimiter);
    if (settings[i].delimiter.size() > 2 && std::ranges::count(tokens, whole) == 0) {
      tokens.push_back(whole);
    }
    add(settings[i], std::move(tokens), 0.48 / static_cast<double>(settings.size() - 1));
  }
}

void Lanes::AddRandom() {
  AddSmall(Stage::kRandom, 0.17, [this](Case& value) {
    value = RandomCase(space_, random_);
    return true;
  });
  if (TakesHoles(space_)) {
    AddSmall(Stage::kRandom, 0.05, [this](Case& value) {
      value = HoleCase(space_, random_);
      return true;
    });
  }
  for (const auto& [survey, share] : {std::pair(&OddityCase, 0.04), std::pair(&FileEndsCase, 0.06),
                                      std::pair(&TokenCase, 0.08)}) {
    AddSmall(Stage::kRandom, share,
             [this, make = survey, ordinal = std::uint64_t{0}](Case& value) mutable {
               value = make(space_, ordinal++, random_);
               return true;
             });
  }
}

void Lanes::AddLarge() {
  const std::size_t first = accounts_.size();
  double total = 0;
  for (const Shape shape : kShapes) {
    LargeLane* smaller = nullptr;
    for (const int bits : ScalesOf(shape)) {
      auto lane =
          std::make_unique<LargeLane>(space_, shape, std::uint64_t{1} << bits, random_, smaller);
      smaller = lane.get();
      const double weight = WeightOf(shape, bits);
      total += weight;
      Add(Stage::kLarge, weight, std::move(lane), bits <= 13 ? 32 : 1);
    }
  }
  for (Account& account : std::span(accounts_).subspan(first)) account.share *= kLargeShare / total;
}

Lanes::Account* Lanes::FurthestBehind(double seconds_left) {
  // A dear case may start well before the lane's share covers it: the first ones tell the most.
  constexpr double kPartOfCostToWaitFor = 0.05;
  // That must not come out of the other stages' time. They also go first, since most faults show
  // in a few dozen small cases, which are quicker to shrink.
  const double head_start = 40 * shortest_turn_.value_or(1);
  const bool large_is_ahead = spent_on_large_ > kLargeShare * (spent_ - head_start);
  Account* furthest = nullptr;
  std::pair<bool, double> least;
  for (Account& account : accounts_) {
    const std::optional<double> cost = account.lane->Estimate(seconds_left);
    if (!cost) continue;
    // A lane starts once its share covers a turn, or sooner if a turn is a whole batch of strings.
    const double turn = shortest_turn_.value_or(0) * (account.least_at_once > 1 ? 0.1 : 1);
    const double used = account.spent + turn + kPartOfCostToWaitFor * *cost;
    const std::pair due((account.stage == Stage::kLarge) == large_is_ahead, used / account.share);
    if (furthest == nullptr || due < least) {
      furthest = &account;
      least = due;
    }
  }
  return furthest;
}

std::optional<Turn> Lanes::NextTurn(double seconds_left) {
  for (count_ = 0; count_ == 0;) {
    current_ = FurthestBehind(seconds_left);
    if (current_ == nullptr) return std::nullopt;
    if (cases_.size() < current_->at_once) cases_.resize(current_->at_once);
    while (count_ < current_->at_once && current_->lane->Next(cases_[count_])) ++count_;
  }
  if (current_->stage != Stage::kExhaustive) {
    for (Case& value : std::span(cases_).first(count_)) LimitSplits(most_splits_, value);
  }
  return Turn{current_->stage, std::span(cases_).first(count_)};
}

void Lanes::Charge(double seconds, std::uint64_t split_reads) {
  // Some subjects start a process for each split.
  constexpr double kMostSecondsOnSplits = 0.3;
  const double affordable = kMostSecondsOnSplits * static_cast<double>(split_reads) / seconds;
  most_splits_ = std::max(most_splits_, static_cast<std::uint64_t>(std::min(affordable, 1e9)));

  const auto count = static_cast<double>(count_);
  shortest_turn_ = std::min(seconds, shortest_turn_.value_or(seconds));
  // While batches of short strings last, they are the best buy.
  constexpr std::size_t kShortStrings = 400;
  const bool bargain = current_->least_at_once > 1 && current_->cases < kShortStrings;
  current_->spent += bargain ? seconds / 6 : seconds;
  // Each such lane's first batch comes before the large stage is owed anything for it.
  if (!bargain || current_->cases != 0) spent_ += seconds;
  current_->cases += count_;
  if (current_->stage == Stage::kLarge) spent_on_large_ += seconds;
  current_->lane->Measured((seconds - *shortest_turn_) / count);

  const double ideal = space_.capabilities.batch > 1 ? std::max(0.05, 4 * *shortest_turn_) : 3e-4;
  const auto wanted = static_cast<std::size_t>(count * std::min(ideal / seconds, 4.0));
  current_->at_once =
      std::clamp<std::size_t>(wanted, current_->least_at_once, current_->most_at_once);
}

}  // namespace splitcheck
