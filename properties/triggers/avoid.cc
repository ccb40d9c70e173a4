#include <algorithm>

#include "ingredients.h"
#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/shrink_steps.h"
#include "splitcheck/properties/splitting.h"
#include "splitcheck/properties/trigger.h"

namespace splitcheck {
namespace {

constexpr std::size_t kMostCuts = 16;

// Spread over the file, and first those next to the cuts that it has.
std::vector<std::uint64_t> CutsToTry(const Case& test_case, std::uint64_t size) {
  if (size <= kMostCuts) return CutsOf(SplitSize{1}, size);
  std::vector<std::uint64_t> own = CutsOf(test_case.splitting, size);
  if (own.size() == 1) {
    const std::uint64_t first = own[0] - std::min<std::uint64_t>(own[0] - 1, kMostCuts / 4);
    own.clear();
    for (std::uint64_t at = first; at < std::min(size, first + kMostCuts); ++at) own.push_back(at);
  }
  std::vector<std::uint64_t> cuts;
  for (std::size_t i = 0; i < own.size(); i += DivideUp(own.size(), kMostCuts))
    cuts.push_back(own[i]);
  return cuts;
}

}  // namespace

std::vector<Case> CasesAvoiding(Format& format, const Failure& failure, const Covers& covers) {
  const Case& failing = failure.failing;
  std::vector<Case> cases;
  Failure imagined = failure;
  const auto offer = [&](Case other) {
    if (!format.space().pins.AreKeptBy(other)) return;
    imagined.failing = std::move(other);
    if (!covers(imagined)) cases.push_back(imagined.failing);
  };

  const bool is_split = failing.splitting != Splitting(Cuts{});
  const bool is_small = failing.content.size() <= kLargeContent;
  if (is_split && failing.codec() == Codec::kNone && !failing.hole) {
    const bool by_count = format.space().capabilities.drive == Drive::kCount;
    const bool takes_cuts = DriverOf(format.space().capabilities.drive).traits.takes_cuts;
    for (const std::uint64_t cut : CutsToTry(failing, failing.content.size())) {
      if (!is_small && cases.size() == 2) break;
      Case other = failing;
      other.splitting = takes_cuts ? Splitting(Cuts{{cut}}) : SplitSize{cut};
      if (by_count) other.splitting = SplitCount{DivideUp(failing.content.size(), cut)};
      if (cases.empty() || cases.back() != other) offer(std::move(other));
    }
  }
  if (!cases.empty()) return cases;

  for (const Ingredient& ingredient : IngredientsOf(format, failing)) {
    if (ingredient.kind == Ingredient::Kind::kSplit || cases.size() >= (is_small ? 3 : 1)) continue;
    for (Case& other : ingredient.without(failing)) offer(std::move(other));
  }
  if (!cases.empty()) return cases;
  for (Variant& other : Extended(format, failing)) {
    if (other && cases.empty()) offer(std::move(*other));
  }
  return cases;
}

}  // namespace splitcheck
