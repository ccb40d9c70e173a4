#include <algorithm>
#include <set>

#include "steps.h"

namespace splitcheck {
namespace {

// Offers `test_case` as `change` leaves it, if that differs.
template <typename Change>
bool OfferChanged(const Case& test_case, const Offer& offer, const Change& change) {
  Case changed = test_case;
  change(changed);
  return changed != test_case && offer(std::move(changed));
}

// Offers the list without all of it, then without each half, quarter and so on.
template <typename Select>
bool OfferShorterLists(const Case& test_case, const Offer& offer, const Select& list_in) {
  constexpr std::size_t kMostParts = 32;
  const std::size_t size = list_in(test_case).size();
  for (std::size_t part = size; part > 0 && size / part <= kMostParts; part /= 2) {
    for (std::size_t first = 0; first < size; first += part) {
      Case shorter = test_case;
      auto& list = list_in(shorter);
      list.erase(list.begin() + first, list.begin() + std::min(first + part, size));
      if (offer(std::move(shorter))) return true;
    }
  }
  return false;
}

bool DropReadConditions(const Case& test_case, const Offer& offer) {
  return OfferChanged(test_case, offer, [](Case& c) { c.handoff.reset(); }) ||
         OfferChanged(test_case, offer, [](Case& c) { c.overshoot = 0; }) ||
         OfferChanged(test_case, offer, [](Case& c) { c.hole.reset(); }) ||
         OfferShorterLists(test_case, offer, [](auto& c) -> auto& { return c.read_sizes; });
}

bool DropOptions(const Case& test_case, const Offer& offer) {
  for (Settings Case::* member : {&Case::settings, &Case::options}) {
    for (const Setting& setting : test_case.*member) {
      Case plainer = test_case;
      (plainer.*member).Erase(setting.name);
      if (plainer.codec() == Codec::kNone) plainer.layout = {};
      if (offer(std::move(plainer))) return true;
    }
  }
  return false;
}

// A subject lists the values of its own settings from the plainest.
bool LowerOwnSettings(const Capabilities& can, const Case& test_case, const Offer& offer) {
  for (const OwnSetting& declared : can.settings) {
    const Setting* now = test_case.settings.Find(declared.name);
    for (std::size_t i = 1; now != nullptr && i < declared.values.size(); ++i) {
      if (declared.values[i] == now->text) break;
      if (OfferChanged(test_case, offer, [&](Case& c) { c.settings.Set(declared.At(i)); }))
        return true;
    }
  }
  return false;
}

bool DropEdges(const Case& test_case, const Offer& offer) {
  return OfferShorterLists(test_case, offer,
                           [](auto& c) -> auto& { return c.layout.member_ends; }) ||
         OfferShorterLists(test_case, offer, [](auto& c) -> auto& { return c.layout.block_ends; });
}

// Fewer splits are simpler.
bool DropSplits(const Case& test_case, const Offer& offer) {
  if (std::holds_alternative<Cuts>(test_case.splitting)) {
    return OfferShorterLists(test_case, offer,
                             [](auto& c) -> auto& { return std::get<Cuts>(c.splitting).at; });
  }
  const auto with = [&](const Splitting& splitting) {
    return OfferChanged(test_case, offer, [&](Case& c) { c.splitting = splitting; });
  };
  if (const auto* size = std::get_if<SplitSize>(&test_case.splitting)) {
    for (const std::uint64_t factor : {1024, 32, 2, 3, 5, 7}) {
      const std::uint64_t larger = std::max<std::uint64_t>(size->bytes, 1) * factor;
      if (size->bytes < test_case.content.size() / factor && with(SplitSize{larger})) return true;
    }
  }
  if (const auto* count = std::get_if<SplitCount>(&test_case.splitting)) {
    for (const std::uint64_t fewer : {2UL, 3UL, count->splits / 2, count->splits - 1}) {
      if (fewer >= 2 && fewer < count->splits && with(SplitCount{fewer})) return true;
    }
  }
  return false;
}

// Every number that is simpler when smaller, with its least value.
std::vector<std::pair<std::uint64_t*, std::uint64_t>> NumbersIn(Case& test_case) {
  std::vector<std::pair<std::uint64_t*, std::uint64_t>> numbers = {{&test_case.overshoot, 1}};
  for (Setting& option : test_case.options.values()) numbers.emplace_back(&option.number, 1);
  for (std::uint64_t& size : test_case.read_sizes) numbers.emplace_back(&size, 1);
  if (test_case.handoff) numbers.emplace_back(&test_case.handoff->after_records, 0);
  return numbers;
}

bool LowerNumbers(const Case& test_case, const Offer& offer) {
  Case lowered = test_case;
  for (const auto& [number, least] : NumbersIn(lowered)) {
    const std::uint64_t was = *number;
    std::set lowers = {least, 1UL, 2UL, 3UL, 4UL};
    for (std::uint64_t step = was / 2; step > 0; step /= step > 1024 ? 256 : 2)
      lowers.insert(was - step);
    for (const std::uint64_t lower : lowers) {
      *number = lower;
      if (lower >= least && lower < was && offer(lowered)) return true;
    }
    *number = was;
  }
  return false;
}

}  // namespace

std::vector<ShrinkStep> SettingSteps(Format& format) {
  std::vector<ShrinkStep> steps = {
      DropReadConditions, DropOptions, DropSplits, DropEdges,
      std::bind_front(LowerOwnSettings, std::cref(format.space().capabilities))};
  std::ranges::move(format.OptionSteps(), std::back_inserter(steps));
  steps.emplace_back(LowerNumbers);
  return steps;
}

std::vector<std::uint64_t*> SizesIn(Case& test_case) {
  std::vector<std::uint64_t*> sizes;
  for (Setting& option : test_case.options.values()) {
    if (option.type == Setting::Type::kSize) sizes.push_back(&option.number);
  }
  if (!test_case.read_sizes.empty()) sizes.push_back(test_case.read_sizes.data());
  if (auto* size = std::get_if<SplitSize>(&test_case.splitting)) sizes.push_back(&size->bytes);
  std::erase_if(sizes, [](const std::uint64_t* size) { return *size == 0; });
  return sizes;
}

}  // namespace splitcheck
