#include "splitcheck/properties/random_case.h"

#include <algorithm>

#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/splitting.h"

namespace splitcheck {
namespace {

Layout RandomLayout(std::uint64_t size, Choices& choices) {
  const auto some_ends = [&] {
    return DrawOffsets(choices.OneOf<std::uint64_t>({0, 0, 1, 1, 2, 4, 8}), size, choices);
  };
  Layout layout{some_ends(), some_ends()};
  if (choices.Percent(10)) layout.member_ends.insert(layout.member_ends.begin(), 0);
  if (choices.Percent(10)) layout.member_ends.push_back(size);
  return layout;
}

// Few at a time, so that a fault under one setting hides none under another.
Settings DrawSettings(const SearchSpace& space, Choices& choices) {
  const std::vector<OwnSetting>& declared = space.capabilities.settings;
  Settings settings = space.pins.settings;
  for (int n = declared.empty() ? 0 : choices.OneOf({0, 0, 1, 1, 1, 2, 4}); n > 0; --n) {
    const OwnSetting& setting = choices.Pick(declared);
    if (setting.values.size() < 2 || space.pins.Has(setting.name)) continue;
    settings.Set(setting.At(choices.Between(1, setting.values.size() - 1)));
  }
  return settings;
}

}  // namespace

std::uint64_t NearMark(const Outline& outline, std::uint64_t size, Choices& choices) {
  if (outline.marks.empty()) return choices.Between(0, size);
  const Range mark = choices.Pick(outline.marks);
  return std::min(mark.start + choices.Below(mark.length + 2), size);
}

void DrawReadConditions(const SearchSpace& space, Choices& choices, std::uint64_t stored_size,
                        std::uint64_t least_read, Case& test_case) {
  const Capabilities& can = space.capabilities;
  test_case.settings = DrawSettings(space, choices);
  if (can.short_reads && choices.Percent(40)) {
    test_case.read_sizes.resize(choices.OneOf<std::size_t>({1, 1, 2, 4}));
    for (std::uint64_t& size : test_case.read_sizes) {
      size = least_read + choices.Skewed(8 * least_read);
    }
  }
  if (can.past_end && !IsEvery(test_case.splitting) && choices.Percent(15)) {
    const std::uint64_t far = std::uint64_t{1} << choices.OneOf({31, 32, 62});
    test_case.overshoot =
        choices.Percent(50) ? far - choices.Below(stored_size + 1) : 1 + choices.Skewed(16);
  }
  if (!can.resume && !can.dynamic_split) return;
  const auto kind = choices.OneOf({Handoff::Kind::kResume, Handoff::Kind::kDynamicSplit});
  if ((kind == Handoff::Kind::kResume ? can.resume : can.dynamic_split) && choices.Percent(40)) {
    test_case.handoff =
        Handoff{kind, choices.Skewed(3 + stored_size / 8),
                kind == Handoff::Kind::kResume ? 0 : choices.Between(0, stored_size)};
  }
}

void CompleteAtRandom(Format& format, Choices& choices, Case& test_case) {
  constexpr std::uint64_t kCutEverywhereUpTo = 24;
  const bool compressed = test_case.codec() != Codec::kNone;
  if (compressed && test_case.layout == Layout{}) {
    test_case.layout = RandomLayout(test_case.content.size(), choices);
  }
  const std::uint64_t size = StoredFile(test_case).size();
  if (!compressed && size > kCutEverywhereUpTo && choices.Percent(25)) {
    const Outline outline = format.OutlineOf(test_case);
    Cuts cuts;
    cuts.at.resize(1 + choices.Skewed(4));
    for (std::uint64_t& cut : cuts.at) cut = NearMark(outline, size, choices);
    std::ranges::sort(cuts.at);
    test_case.splitting = std::move(cuts);
  } else {
    test_case.splitting = DriverOf(format.space().capabilities.drive).Draw(size, choices);
  }
  DrawReadConditions(format.space(), choices, size, 1, test_case);
}

std::optional<Case> RandomCase(Format& format, Choices& choices) {
  std::optional<Case> test_case = format.Draw(format.DrawOptions(choices), choices);
  // A file with a hole comes with the only cuts that suit it.
  if (test_case && !test_case->hole) CompleteAtRandom(format, choices, *test_case);
  return test_case;
}

}  // namespace splitcheck
