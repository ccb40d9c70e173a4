#include "coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "splitcheck/properties/bytes_text.h"

namespace splitcheck::grammar {
namespace {

using Named = std::set<std::pair<std::uint32_t, std::string>>;  // By line.

void AddSentence(std::string_view opening, const Named& names,
                 std::vector<std::string>& sentences) {
  constexpr std::size_t kMostNamed = 40;
  if (names.empty()) return;
  std::vector<std::string> listed;
  for (const auto& [line, name] : names) {
    listed.push_back(listed.size() < kMostNamed
                         ? fmt::format("{} (line {})", Printable(name), line)
                         : fmt::format("and {} more", names.size() - kMostNamed));
    if (listed.size() > kMostNamed) break;
  }
  sentences.push_back(fmt::format("{}: {}.", opening, fmt::join(listed, ", ")));
}

}  // namespace

Coverage::Coverage(const Grammar& grammar) : grammar_(grammar), slots_{0} {
  for (SymbolId id = 0; id < grammar.size(); ++id) {
    const bool chooses = grammar[id].kind == Kind::kChoice;
    slots_.push_back(slots_.back() + 1 + (chooses ? grammar[id].parts.size() : 0));
  }
  used_ = std::vector<std::atomic<bool>>(slots_.back());
}

void Coverage::Add(Steps steps) {
  // Reading first keeps the threads from fighting over the cache lines.
  const auto mark = [&](std::size_t slot) {
    if (!used_[slot].load(std::memory_order_relaxed)) used_[slot] = true;
  };
  for (const Step& step : steps) {
    if (step.closes || step.type > Step::Type::kNode) continue;
    mark(slots_[step.symbol]);
    if (grammar_[step.symbol].kind == Kind::kChoice) mark(slots_[step.symbol] + 1 + step.value);
  }
}

std::vector<std::string> Coverage::Gaps() const {
  Named unreachable;
  Named rules;
  for (SymbolId id = 0; id < grammar_.size(); ++id) {
    const Symbol& symbol = grammar_[id];
    if (symbol.name.empty() || symbol.line == 0 || used_[slots_[id]]) continue;
    (grammar_.facts(id).reachable ? rules : unreachable).emplace(symbol.line, symbol.name);
  }
  Named alternatives;
  for (const Alternative& alternative : grammar_.alternatives()) {
    const std::size_t slot = slots_[alternative.choice];
    const std::vector<SymbolId>& parts = grammar_[alternative.choice].parts;
    if (used_[slot] &&
        !used_[slot + 1 + (std::ranges::find(parts, alternative.part) - parts.begin())]) {
      alternatives.emplace(alternative.line, alternative.source + " in " + alternative.rule);
    }
  }
  std::vector<std::string> sentences;
  AddSentence("Rules never used, since the first rule does not lead to them", unreachable,
              sentences);
  AddSentence("Rules never used", rules, sentences);
  AddSentence("Alternatives never used", alternatives, sentences);
  return sentences;
}

}  // namespace splitcheck::grammar
