#include "splitcheck/properties/random_case.h"

#include <algorithm>

#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/splitting.h"

namespace splitcheck {
namespace {

Layout RandomLayout(std::uint64_t size, Choices& choices) {
  const auto some_ends = [&] {
    std::vector<std::uint64_t> ends;
    while (choices.Percent(ends.size() < 8 ? 70 : 0)) ends.push_back(choices.Between(0, size));
    std::ranges::sort(ends);
    return ends;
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

Splitting RandomSplitting(Format& format, const Case& file, std::uint64_t stored_size,
                          Choices& choices) {
  constexpr std::uint64_t kCutEverywhereUpTo = 24;
  if (!choices.Percent(25) || file.codec() != Codec::kNone || stored_size <= kCutEverywhereUpTo) {
    return DriverOf(format.space().capabilities.drive).Draw(stored_size, choices);
  }
  const Outline outline = format.OutlineOf(file);
  Cuts cuts;
  cuts.at.resize(1 + choices.Skewed(4));
  for (std::uint64_t& cut : cuts.at) cut = NearMark(outline, stored_size, choices);
  std::ranges::sort(cuts.at);
  return cuts;
}

void Complete(Format& format, const CaseChoices& choices, Case& test_case) {
  const bool compressed = test_case.codec() != Codec::kNone;
  if (compressed && test_case.layout == Layout{}) {
    test_case.layout = RandomLayout(test_case.content.size(), choices.layout);
  }
  const std::uint64_t size = StoredFile(test_case).size();
  test_case.splitting = RandomSplitting(format, test_case, size, choices.splitting);
  DrawReadConditions(format.space(), choices.conditions, size, 1, test_case);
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
  Complete(format, {choices}, test_case);
}

std::optional<Case> RandomCase(Format& format, const CaseChoices& choices) {
  std::optional<Case> test_case = format.Draw(format.DrawOptions(choices.options), choices.file);
  // A file with a hole comes with the only cuts that suit it.
  if (test_case && !test_case->hole) Complete(format, choices, *test_case);
  return test_case;
}

}  // namespace splitcheck
