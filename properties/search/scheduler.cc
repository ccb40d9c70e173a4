#include "scheduler.h"

#include <algorithm>
#include <tuple>

#include "large_stream.h"
#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/random_case.h"
#include "splitcheck/properties/splitting.h"

namespace splitcheck {
namespace {

constexpr double kExhaustiveShare = 0.13;
constexpr double kLargeShare = 0.6;

// Most buffers and batches are of middling size.
double WeightOfScale(int bits) {
  return bits > 20 || bits < 10 ? 0.5 : bits > 10 && bits < 18 ? 2 : 1;
}

// Mixes so that the streams of neighbouring seeds and parts share nothing.
std::uint64_t StreamSeed(std::uint64_t seed, Shard part) {
  return Random(seed).Below(-1) ^ Random(~part.index).Below(-1);
}

class SmallStream final : public CaseStream {
 public:
  explicit SmallStream(std::function<bool(Case&)> next) : next_(std::move(next)) {}

  bool Next(Case& test_case) override {
    ended_ = !next_(test_case);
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

Scheduler::Scheduler(Format& format, const SearchConfig& config, Shard part)
    : format_(format), space_(format.space()), random_(StreamSeed(config.seed, part)) {
  const auto runs = [&](Stage stage) { return std::ranges::count(config.stages, stage) != 0; };
  if (runs(Stage::kExhaustive)) AddExhaustive(config, part);
  if (runs(Stage::kRandom)) AddRandom();
  if (runs(Stage::kLarge)) AddLarge();
}

void Scheduler::Add(Stage stage, double share, std::unique_ptr<CaseStream> stream,
                    std::size_t most_at_once) {
  // An engine reads the files of a batch in one job if they have the same options and splitting,
  // as an exhaustive stream's do. Then many cost little more than one.
  // A parser of chunks gets a request for each chunking, so one file is already a batch.
  const bool one_pass = DriverOf(space_.capabilities.drive).traits.one_pass;
  const std::size_t eighth =
      one_pass ? 1 : std::clamp<std::size_t>(space_.capabilities.batch / 8, 1, most_at_once);
  const std::size_t least = stage == Stage::kExhaustive ? eighth : 1;
  const std::size_t first_turn = std::max(least, std::min<std::size_t>(eighth, 4));
  slots_.push_back({stage, share, std::move(stream), least, most_at_once, first_turn});
}

void Scheduler::AddSmall(Stage stage, double share, std::function<bool(Case&)> next) {
  Add(stage, share, std::make_unique<SmallStream>(std::move(next)), /*most_at_once=*/512);
}

void Scheduler::AddExhaustive(const SearchConfig& config, Shard part) {
  const auto add = [&](ShortFiles files, const Settings& settings) {
    AddSmall(Stage::kExhaustive, kExhaustiveShare * files.share,
             [next = std::move(files.next), settings](Case& test_case) {
               const bool made = next(test_case).has_value();
               if (test_case.settings.empty()) test_case.settings = settings;
               return made;
             });
  };
  std::vector<ShortFiles> streams = format_.Enumerate(config.exhaustive_length, part);
  if (streams.empty()) return;
  every_string_ = {std::move(streams.front().next), config.exhaustive_length};
  streams.front().next = [this](Case& test_case) {
    const std::optional<std::size_t> length = every_string_.next(test_case);
    every_string_.length = length.value_or(every_string_.length);
    every_string_.ended = !length;
    return length;
  };
  for (ShortFiles& files : streams) add(std::move(files), space_.pins.settings);
  for (const OwnSetting& setting : space_.capabilities.settings) {
    if (config.exhaustive_length || space_.pins.Has(setting.name)) continue;
    for (std::size_t i = 1; i < setting.values.size(); ++i) {
      Settings settings = space_.pins.settings;
      settings.Set(setting.At(i));
      add({0.04, format_.Enumerate(std::numeric_limits<std::size_t>::max(), part).front().next},
          settings);
    }
  }
}

void Scheduler::AddRandom() {
  const std::vector<Survey> surveys = format_.Surveys();
  AddSmall(Stage::kRandom, surveys.empty() ? 0.35 : 0.17, [this](Case& test_case) {
    constexpr int kMostTries = 100;
    std::optional<Case> drawn;
    for (int i = 0; i < kMostTries && !drawn; ++i) drawn = RandomCase(format_, random_);
    if (drawn) test_case = std::move(*drawn);
    return drawn.has_value();
  });
  for (const Survey& survey : surveys) {
    AddSmall(Stage::kRandom, survey.share,
             [this, survey, ordinal = std::uint64_t{0}](Case& test_case) mutable {
               test_case = survey.make(ordinal++, random_);
               return true;
             });
  }
}

void Scheduler::AddLarge() {
  const std::size_t first = slots_.size();
  double total = 0;
  for (const LargeShape& shape : format_.LargeShapes()) {
    LargeStream* smaller = nullptr;
    for (const int bits : shape.scales) {
      auto stream =
          std::make_unique<LargeStream>(shape, std::uint64_t{1} << bits, random_, smaller);
      smaller = stream.get();
      const double weight = shape.weight * WeightOfScale(bits);
      total += weight;
      Add(Stage::kLarge, weight, std::move(stream), bits <= 13 ? 32 : 1);
    }
  }
  for (Slot& slot : std::span(slots_).subspan(first)) slot.share *= kLargeShare / total;
}

Scheduler::Slot* Scheduler::FurthestBehind(double seconds_left) {
  // A slow case may start well before the stream's share covers it: the first ones tell the most.
  constexpr double kPartOfCostToWaitFor = 0.05;
  // That must not come out of the other stages' time. They also go first, since most faults show
  // in a few dozen small cases, which are quicker to shrink.
  const double head_start = 40 * shortest_turn_.value_or(1);
  const bool large_is_ahead = spent_on_large_ > kLargeShare * (spent_ - head_start);
  Slot* furthest = nullptr;
  std::tuple<int, bool, double> least;
  for (Slot& slot : slots_) {
    // A large stream learns from each turn what to make next.
    if (slot.turns_running != 0 && slot.stage == Stage::kLarge) continue;
    const std::optional<double> cost = slot.stream->Estimate(seconds_left);
    if (!cost) continue;
    // A stream starts once its share covers a turn, or sooner if a turn is a whole batch of
    // strings.
    const double turn = shortest_turn_.value_or(0) * (slot.least_at_once > 1 ? 0.1 : 1);
    const double used = slot.spent + turn + kPartOfCostToWaitFor * *cost;
    const std::tuple due(slot.turns_running, (slot.stage == Stage::kLarge) == large_is_ahead,
                         used / slot.share);
    if (furthest == nullptr || due < least) {
      furthest = &slot;
      least = due;
    }
  }
  return furthest;
}

bool Scheduler::NextTurn(double seconds_left, const std::function<bool(const Case&)>& redundant,
                         Turn& turn) {
  const std::lock_guard lock(mutex_);
  turn.length_before_ = every_string_.length;
  Slot* slot = nullptr;
  std::size_t count = 0;
  while (count == 0) {
    slot = FurthestBehind(seconds_left);
    if (slot == nullptr) return false;
    if (turn.cases_.size() < slot->at_once) turn.cases_.resize(slot->at_once);
    while (count < slot->at_once && slot->stream->Next(turn.cases_[count])) ++count;
  }
  const std::span drawn = std::span(turn.cases_).first(count);
  if (slot->stage != Stage::kExhaustive) {
    for (Case& test_case : drawn) {
      LimitSplits(most_splits_, test_case);
      if (test_case.settings.empty()) test_case.settings = space_.pins.settings;
    }
  }
  // One is kept, so that the turn can be timed.
  if (!every_string_.next || slot != &slots_.front()) {
    count -= std::ranges::remove_if(drawn.subspan(1), redundant).size();
  }
  ++slot->turns_running;
  turn.stage_ = slot->stage;
  turn.slot_ = slot - slots_.data();
  turn.count_ = count;
  return true;
}

std::optional<std::uint64_t> Scheduler::CoveredLength() {
  if (!every_string_.next) return std::nullopt;
  // The length of the first string that was not checked.
  std::optional<std::size_t> unchecked = every_string_.first_cut_short;
  if (Case unused; !unchecked && !every_string_.ended) unchecked = every_string_.next(unused);
  if (!unchecked) return every_string_.most_length.value_or(every_string_.length);
  return *unchecked == 0 ? std::nullopt : std::optional<std::uint64_t>(*unchecked - 1);
}

void Scheduler::Charge(const Turn& turn, double seconds, std::uint64_t split_reads,
                       bool was_cut_short) {
  const std::lock_guard lock(mutex_);
  Slot& slot = slots_[turn.slot_];
  --slot.turns_running;
  if (was_cut_short && turn.slot_ == 0) {
    every_string_.first_cut_short =
        std::min(turn.length_before_, every_string_.first_cut_short.value_or(-1));
  }

  // Some subjects start a process for each split.
  constexpr double kMostSecondsOnSplits = 0.3;
  const double affordable = kMostSecondsOnSplits * static_cast<double>(split_reads) / seconds;
  most_splits_ = std::max(most_splits_, static_cast<std::uint64_t>(std::min(affordable, 1e9)));

  const auto count = static_cast<double>(turn.count_);
  shortest_turn_ = std::min(seconds, shortest_turn_.value_or(seconds));
  // The first batches of short strings find the most for their time, so they are charged less.
  constexpr std::size_t kShortStrings = 400;
  const bool discounted = slot.least_at_once > 1 && slot.cases < kShortStrings;
  slot.spent += discounted ? seconds / 6 : seconds;
  // Each such stream's first batch comes before the large stage is owed anything for it.
  if (!discounted || slot.cases != 0) spent_ += seconds;
  slot.cases += turn.count_;
  if (slot.stage == Stage::kLarge) spent_on_large_ += seconds;
  slot.stream->Measured((seconds - *shortest_turn_) / count);

  const double ideal = space_.capabilities.batch > 1 ? std::max(0.05, 4 * *shortest_turn_) : 3e-4;
  const auto wanted = static_cast<std::size_t>(count * std::min(ideal / seconds, 4.0));
  slot.at_once = std::clamp<std::size_t>(wanted, slot.least_at_once, slot.most_at_once);
}

}  // namespace splitcheck
