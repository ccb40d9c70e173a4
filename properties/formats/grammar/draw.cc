#include "draw.h"

#include <algorithm>
#include <functional>

namespace splitcheck::grammar {

Drawer::Drawer(const Grammar& grammar, const Lexicon& lexicon,
               std::span<const std::string> oddities)
    : Deriver(grammar), lexicon_(lexicon), oddities_(oddities) {
  for (const Kind kind : {Kind::kChoice, Kind::kRepeat}) {
    for (SymbolId id = 0; id < grammar.size(); ++id) {
      if (grammar[id].kind != kind || !grammar.facts(id).reachable) continue;
      for (std::uint32_t part = 0; part < grammar[id].parts.size(); ++part) {
        foci_.push_back({id, part});
      }
    }
    if (kind != Kind::kChoice) continue;
    std::ranges::stable_sort(foci_, std::greater(), [&](const Use& use) {
      const Cost& cost = grammar.facts(grammar[use.parent].parts[use.index]).simplest;
      return cost.oddness / std::max<std::uint64_t>(cost.bytes, 1);
    });
  }
}

Derivation Drawer::DrawFile(Choices& choices) {
  if (!foci_.empty() && choices.Percent(60)) {
    // Repeats are where most can be planted, and they come last.
    const std::uint64_t some = choices.Percent(50) ? foci_.size() : 1 + foci_.size() / 4;
    return DrawFileWithFocus(foci_.size() - 1 - choices.Below(some), choices);
  }
  constexpr Style kStyles[] = {{50, 30, 10}, {20, 15, 10}, {100, 30, 20}, {100, 55, 20}};
  Start(choices, kStyles);
  Derivation file;
  Derive(grammar_.file(), file);
  return file;
}

Derivation Drawer::DrawFileWithFocus(std::size_t focus, Choices& choices) {
  const Use use = foci_[focus];
  const Symbol& symbol = grammar_[use.parent];
  constexpr Style kStyles[] = {{60, 45, 50}, {100, 60, 30}, {20, 30, 90}};
  Start(choices, kStyles);
  Route route = RouteTo(use.parent);
  // A repeat that is derived whole can take a planted text of several items.
  const bool whole = symbol.kind == Kind::kRepeat && symbol.most > 1;
  if (!whole) route.push_back(use);
  Derivation inside;
  Derive(whole ? use.parent : symbol.parts[use.index], inside);
  Loop around = Surround(route);
  Append(inside, around.open);
  Append(around.close, around.open);
  return std::move(around.open);
}

std::pair<Derivation, std::size_t> Drawer::DrawFileWith(SymbolId symbol, Choices& choices) {
  choices_ = &choices;
  Loop around = Surround(RouteTo(symbol));
  const std::size_t node = around.open.size();
  Derive(symbol, around.open);
  Append(around.close, around.open);
  return {std::move(around.open), node};
}

Loop Drawer::DrawLoop(SymbolId symbol, Choices& choices) {
  constexpr Style kStyles[] = {{100, 25, 20}, {50, 10, 50}};
  Start(choices, kStyles);
  if (grammar_[symbol].kind != Kind::kRepeat) return DeriveAround(grammar_.Cycle(symbol));
  Loop item;
  Derive(grammar_[symbol].parts[0], item.open);
  return item;
}

void Drawer::Start(Choices& choices, std::span<const Style> styles) {
  choices_ = &choices;
  style_ = choices.Pick(styles);
  budget_ = 4096;
  planted_ = {};
}

// Climbs through any use at first, and then the shortest way, which is sure to reach the top.
Route Drawer::RouteTo(SymbolId symbol) {
  constexpr std::size_t kFreeSteps = 12;
  Route route;
  for (; symbol != grammar_.file(); symbol = route.back().parent) {
    const std::vector<Use>& uses = grammar_.facts(symbol).uses;
    route.push_back(uses.size() > 1 && route.size() < kFreeSteps ? choices_->Pick(uses) : uses[0]);
  }
  std::ranges::reverse(route);
  return route;
}

Loop Drawer::Surround(const Route& route) {
  constexpr Style kStyles[] = {{15, 5, 0}, {40, 15, 10}};
  Start(*choices_, kStyles);
  return DeriveAround(route);
}

// Every decision but the simplest is paid for, so a derivation ends whatever the choices are.
bool Drawer::Afford(SymbolId part) {
  if (budget_ <= 0) return false;
  const Cost& cost = grammar_.facts(part).simplest;
  budget_ -= static_cast<std::int64_t>(16 + std::min<std::uint64_t>(cost.nodes + cost.bytes, 512));
  return true;
}

void Drawer::MaybePlant(SymbolId symbol) {
  const Facts& facts = grammar_.facts(symbol);
  // Where few bytes can come, there is syntax and no data.
  constexpr std::size_t kFewBytes = 8;
  if (!planted_.empty() || facts.first.count() < kFewBytes || !choices_->Percent(style_.plant)) {
    return;
  }
  constexpr std::size_t kLikeliestOddities = 10;
  for (int tries = 0; tries < 4 && !FitsPlanted(symbol); ++tries) {
    const std::size_t named = std::min(oddities_.size(), std::size_t{100});
    planted_ = choices_->Pick(choices_->OneOf<std::span<const std::string>>(
        {lexicon_.literals, lexicon_.literals, lexicon_.near_misses,
         oddities_.first(std::min(named, kLikeliestOddities)), oddities_.first(named), oddities_}));
  }
  if (!FitsPlanted(symbol)) planted_ = {};
}

bool Drawer::FitsPlanted(SymbolId symbol) const {
  if (planted_.empty()) return false;
  const std::string_view text = grammar_[symbol].text;
  return grammar_.facts(symbol).first[static_cast<unsigned char>(planted_[0])] &&
         (text.starts_with(planted_) || planted_.starts_with(text));
}

std::uint32_t Drawer::Choose(SymbolId choice) {
  if (budget_ <= 0) return 0;
  const std::vector<SymbolId>& parts = grammar_[choice].parts;
  MaybePlant(choice);
  const auto fits = [&](SymbolId part) { return FitsPlanted(part); };
  std::uint32_t chosen = 0;
  if (const auto fitting = std::ranges::count_if(parts, fits); fitting > 0) {
    for (auto skip = fitting > 1 ? choices_->Below(fitting) : 0;
         !fits(parts[chosen]) || skip-- > 0;) {
      ++chosen;
    }
  } else if (grammar_.facts(choice).holds_records || grammar_.facts(choice).chain ||
             choices_->Percent(style_.vary)) {
    chosen = choices_->Below(parts.size());
  }
  return chosen != 0 && Afford(parts[chosen]) ? chosen : 0;
}

bool Drawer::Continue(SymbolId repeat) {
  if (budget_ <= 0) return false;
  const SymbolId item = grammar_[repeat].parts[0];
  if (grammar_.facts(item).holds_records) {
    return choices_->Percent(50 + style_.go_on / 2) && Afford(item);
  }
  MaybePlant(item);
  return (FitsPlanted(item) || choices_->Percent(style_.go_on)) && Afford(item);
}

char Drawer::Leaf(SymbolId leaf) {
  const std::string& members = grammar_.facts(leaf).members;
  if (!members.empty() && budget_ > 0) MaybePlant(leaf);
  if (FitsPlanted(leaf)) {
    const char byte = planted_[0];
    planted_.remove_prefix(std::min(planted_.size(), grammar_.facts(leaf).simplest.bytes));
    return byte;
  }
  planted_ = {};
  if (members.size() < 2 || !choices_->Percent(style_.vary)) return members[0];
  // Other letters tell one record from the next.
  const std::string_view plainest = std::string_view(members).substr(0, 4);
  return choices_->Pick(
      choices_->OneOf<std::string_view>({plainest, lexicon_.representatives[leaf], members}));
}

}  // namespace splitcheck::grammar
