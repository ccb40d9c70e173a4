#include "drawn_cases.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <tuple>
#include <vector>

#include "splitcheck/properties/random_case.h"
#include "splitcheck/properties/render.h"

namespace splitcheck::gtest {
namespace {

// The choices that were made for each part of a case, in the order of CaseChoices.
using Numbers = std::vector<std::uint64_t>;
using Parts = std::array<Numbers, 5>;
constexpr std::size_t kOptionsPart = 0;
constexpr std::size_t kFilePart = 1;

// Gives `given`, then `fresh` random choices, then zeros. It notes what it gave.
class RecordedChoices final : public Choices {
 public:
  explicit RecordedChoices(Numbers given) : made_(std::move(given)) {}
  RecordedChoices(const rc::Random& random, std::size_t fresh) : random_(random), fresh_(fresh) {}

  std::uint64_t Below(std::uint64_t bound) override {
    if (used_ == made_.size()) made_.push_back(used_ < fresh_ ? random_.next() % bound : 0);
    made_[used_] = std::min(made_[used_], bound - 1);
    return made_[used_++];
  }

  // Without the zeros at the end, which go without saying.
  Numbers Take() {
    made_.resize(used_);
    while (!made_.empty() && made_.back() == 0) made_.pop_back();
    return std::move(made_);
  }

 private:
  Numbers made_;
  rc::Random random_;
  std::size_t fresh_ = 0;
  std::size_t used_ = 0;
};

struct Drawn {
  Parts parts;
  std::optional<Case> value;
  std::string failure;  // The report of what the subject did wrong meanwhile.

  // Each step of shrinking lowers this, so shrinking ends.
  auto Rank() const {
    std::size_t count = 0;
    for (const Numbers& part : parts) count += part.size();
    return std::tuple<std::size_t, std::size_t, const Parts&>(value ? value->content.size() : 0,
                                                              count, parts);
  }
};

template <typename MakeSource>
Drawn Draw(Format& format, const MakeSource& make) {
  std::array<RecordedChoices, 5> from = {make(0), make(1), make(2), make(3), make(4)};
  Drawn drawn{.value = RandomCase(format, {from[0], from[1], from[2], from[3], from[4]})};
  std::ranges::transform(from, drawn.parts.begin(), &RecordedChoices::Take);
  for (Failure& failure : format.TakeFailures()) {
    drawn.failure += RenderFinding({failure}, format.space().capabilities.drive);
    // RapidCheck draws a failing case again to report it, and it must fail again.
    format.AddFailure(std::move(failure));
  }
  return drawn;
}

struct Place {
  std::size_t part;
  std::size_t index;
};
// The ways to simplify the choices at one place.
using Change = rc::Seq<Parts> (*)(const Parts&, Place);

Parts Replaced(Parts parts, Place place, std::size_t length, const Numbers& replacement = {}) {
  Numbers& numbers = parts[place.part];
  const auto start = numbers.begin() + static_cast<std::ptrdiff_t>(place.index);
  const auto count = static_cast<std::ptrdiff_t>(std::min(length, numbers.size() - place.index));
  numbers.insert(numbers.erase(start, start + count), replacement.begin(), replacement.end());
  return parts;
}

// An element of a list takes a few choices, and the rest of the list then moves up.
constexpr std::size_t kLongestElement = 16;

rc::Seq<std::size_t> Lengths(std::size_t most) {
  return rc::seq::map(rc::seq::range<std::size_t>(0, most),
                      [=](std::size_t i) { return most - i; });
}

rc::Seq<Parts> Truncate(const Parts& parts, Place place) {
  return rc::seq::just(Replaced(parts, place, parts[place.part].size()));
}

rc::Seq<Parts> Delete(const Parts& parts, Place place) {
  const std::size_t left = parts[place.part].size() - place.index;
  return rc::seq::map(Lengths(std::min(left, left > 200 ? kLongestElement : 4 * kLongestElement)),
                      [=](std::size_t length) { return Replaced(parts, place, length); });
}

// The highest choice is tried too, since a flag that is set may make a file shorter.
rc::Seq<Parts> Lower(const Parts& parts, Place place) {
  const std::uint64_t number = parts[place.part][place.index];
  return rc::seq::map(
      rc::seq::concat(rc::seq::range<std::uint64_t>(0, std::min<std::uint64_t>(number, 8)),
                      rc::shrink::towards<std::uint64_t>(number, 0), rc::seq::just(UINT64_MAX)),
      [=](std::uint64_t lower) { return Replaced(parts, place, 1, {lower}); });
}

// A flag that is cleared no longer uses the choices after it.
rc::Seq<Parts> Clear(const Parts& parts, Place place) {
  if (parts[place.part][place.index] == 0) return {};
  return rc::seq::map(Lengths(kLongestElement),
                      [=](std::size_t length) { return Replaced(parts, place, length + 1, {0}); });
}

// A size or an offset in another part may have to shrink in step with the file.
rc::Seq<Parts> LowerWithFile(const Parts& parts, Place place) {
  const std::uint64_t number = parts[place.part][place.index];
  if (place.part == kFilePart || number == 0) return {};
  const auto lowered =
      rc::seq::map(rc::seq::range<std::uint64_t>(1, std::min<std::uint64_t>(number, 2) + 1),
                   [=](std::uint64_t by) { return Replaced(parts, place, 1, {number - by}); });
  return rc::seq::mapcat(lowered, [](const Parts& from) {
    return rc::seq::mapcat(
        rc::seq::range<std::size_t>(0, from[kFilePart].size()), [=](std::size_t index) {
          const Place in_file{kFilePart, index};
          const std::uint64_t there = from[kFilePart][index];
          return rc::seq::just(Replaced(from, in_file, 3),
                               Replaced(from, in_file, 1, {there - (there != 0 ? 1 : 0)}));
        });
  });
}

constexpr std::array<Change, 5> kChanges = {Truncate, Delete, Lower, Clear, LowerWithFile};

// One change at one place. RapidCheck starts again at each smaller failure, so a case remembers the
// step that made it, and its own shrinks go round from there.
struct Step {
  std::size_t change = 0;
  Place place = {};

  auto Order() const { return std::tuple(change, place.part, place.index); }
};

std::vector<Step> StepsFrom(Step first, const Parts& parts) {
  std::vector<Step> steps;
  for (std::size_t change = 0; change < kChanges.size(); ++change) {
    for (std::size_t part = 0; part < parts.size(); ++part) {
      for (std::size_t i = 0; i < parts[part].size(); ++i) steps.push_back({change, {part, i}});
    }
  }
  std::ranges::rotate(steps, std::ranges::lower_bound(steps, first.Order(), {}, &Step::Order));
  return steps;
}

constexpr std::uint64_t kRedraws = 1000;

rc::Shrinkable<Case> Shrinking(const std::shared_ptr<Format>& format, Drawn its_own, Step made_by) {
  const auto drawn = std::make_shared<const Drawn>(std::move(its_own));
  const auto value = [=] {
    if (!drawn->failure.empty()) throw std::runtime_error(drawn->failure);
    if (!drawn->value) throw rc::GenerationFailure("the format made no file");
    return *drawn->value;
  };
  const auto if_simpler = [=](Drawn other, Step step) -> rc::Maybe<rc::Shrinkable<Case>> {
    if ((!other.value && other.failure.empty()) || other.Rank() >= drawn->Rank()) return {};
    return Shrinking(format, std::move(other), step);
  };
  const auto shrinks_at = [=](Step step) {
    return rc::seq::mapMaybe(kChanges[step.change](drawn->parts, step.place), [=](const Parts& to) {
      return if_simpler(Draw(*format, [&](std::size_t part) { return RecordedChoices(to[part]); }),
                        step);
    });
  };
  // Where no one change helps, a small case that has some of the same parts often fails too.
  const auto redrawn = [=](std::uint64_t attempt) {
    rc::Random random(attempt);
    const auto source = [&](std::size_t part) {
      if (part == kFilePart) return RecordedChoices(random.split(), 20 + attempt % 40);
      const bool kept = random.split().next() % 4 < (part == kOptionsPart ? 3 : 1);
      return kept ? RecordedChoices(drawn->parts[part]) : RecordedChoices(random.split(), SIZE_MAX);
    };
    return if_simpler(Draw(*format, source), {});
  };
  return rc::shrinkable::lambda(value, [=] {
    return rc::seq::concat(
        rc::seq::mapcat(rc::seq::fromContainer(StepsFrom(made_by, drawn->parts)), shrinks_at),
        rc::seq::mapMaybe(rc::seq::range<std::uint64_t>(0, kRedraws), redrawn));
  });
}

}  // namespace

rc::Gen<Case> DrawnCases(const std::shared_ptr<Format>& format) {
  return [format](rc::Random random, int size) {
    // The size limits how many choices the file gets: 50 at size 10, and 1,650 at the nominal 100.
    const auto most = static_cast<std::size_t>(size) * (size + 32) / 8;
    const auto source = [&](std::size_t part) {
      return RecordedChoices(random.split(), part == kFilePart ? most : SIZE_MAX);
    };
    return Shrinking(format, Draw(*format, source), {});
  };
}

}  // namespace splitcheck::gtest
