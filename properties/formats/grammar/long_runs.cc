#include "long_runs.h"

#include <algorithm>
#include <numeric>

#include "padding.h"
#include "tree.h"

namespace splitcheck::grammar {

std::vector<SymbolId> RunSymbols(const Grammar& grammar) {
  constexpr std::uint32_t kFewItems = 64;
  std::vector<SymbolId> symbols;
  for (SymbolId id = 0; id < grammar.size(); ++id) {
    const Symbol& symbol = grammar[id];
    if (grammar.facts(id).reachable && Grows(grammar, id) &&
        (symbol.kind != Kind::kRepeat || symbol.most - symbol.least > kFewItems)) {
      symbols.push_back(id);
    }
  }
  return symbols;
}

LongRun DrawLongRun(const Grammar& grammar, SymbolId symbol, std::uint64_t bytes, Drawer& drawer,
                    Choices& choices) {
  const auto [small, node] = drawer.DrawFileWith(symbol, choices);
  const Tree tree(grammar, small);
  const bool repeats = grammar[symbol].kind == Kind::kRepeat;
  const std::uint64_t room = repeats ? grammar[symbol].most - tree.ItemsOf(node) : kUnbounded;

  const std::uint64_t wanted = choices.OneOf({1, 1, 2, 5, 200});
  constexpr std::uint64_t kSpareLoops = 6;
  Loop unit;
  std::vector<Derivation> closings;
  std::uint64_t period = 0;
  while (closings.size() < std::min(wanted + kSpareLoops, room) && period < bytes &&
         (closings.size() < wanted || std::gcd(period, 10) != 1)) {
    Loop loop = drawer.DrawLoop(symbol, choices);
    period += TextOf(grammar, loop.open).size() + TextOf(grammar, loop.close).size();
    Append(loop.open, unit.open);
    closings.push_back(std::move(loop.close));
  }
  for (auto side = closings.rbegin(); side != closings.rend(); ++side) Append(*side, unit.close);
  if (period == 0) return {small, {}};

  const std::uint64_t copies = std::min(bytes / period + 1, room / closings.size());
  const std::size_t open_at = repeats ? node + 1 : node;
  const std::size_t close_at = repeats ? node + 1 : tree.end(node);
  LongRun run;
  Derivation closed;
  Append(tree.Between(0, open_at), run.file);
  AppendCopies(unit.open, unit.close, copies, run.file, closed);
  Append(tree.Between(open_at, close_at), run.file);
  Append(closed, run.file);
  Append(tree.Between(close_at, tree.size()), run.file);

  const std::uint64_t start = tree.offset(open_at);
  const std::uint64_t length = copies * period;
  if (choices.Percent(35)) run.cuts.push_back(start - choices.Skewed(start));
  for (const Range record : RecordsOf(grammar, small)) {
    // The long record is then the first of its split, or the last.
    if (record.start <= start && start < record.end() && choices.Percent(70)) {
      run.cuts.push_back(record.start + choices.OneOf({0, -1, 1}));
    }
  }
  if (choices.Percent(30)) run.cuts.push_back(start + choices.Skewed(length));
  if (choices.Percent(40)) run.cuts.push_back(start + length - choices.Skewed(length));
  return run;
}

}  // namespace splitcheck::grammar
