// Random derivations that are rich in what breaks readers.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "derive.h"
#include "lexicon.h"
#include "splitcheck/properties/choices.h"

namespace splitcheck::grammar {

// Its arguments must outlive it.
class Drawer final : private Deriver {
 public:
  // `oddities` are planted beside the grammar's own literals. The likeliest to matter come first.
  Drawer(const Grammar& grammar, const Lexicon& lexicon, std::span<const std::string> oddities);

  // A small file. Most have a focus: an alternative or a repeat, picked evenly from all, that the
  // file is made to reach. So what lies deep in the grammar is drawn as often as the rest.
  Derivation DrawFile(Choices& choices);

  // Each alternative, those with the oddest bytes first, and then each repeat.
  std::size_t foci() const { return foci_.size(); }
  Derivation DrawFileWithFocus(std::size_t focus, Choices& choices);

  // A small file with a node of `symbol`, which is reachable, and the index of that node.
  std::pair<Derivation, std::size_t> DrawFileWith(SymbolId symbol, Choices& choices);

  // An item of a repeat, or what a recursive rule puts around itself.
  Loop DrawLoop(SymbolId symbol, Choices& choices);

 private:
  // In percent, how often a decision is left to chance, a repeat goes on, and a text is planted.
  struct Style {
    std::uint64_t vary = 0;
    std::uint64_t go_on = 0;
    std::uint64_t plant = 0;
  };

  void Start(Choices& choices, std::span<const Style> styles);
  Route RouteTo(SymbolId symbol);
  Loop Surround(const Route& route);
  bool Afford(SymbolId part);
  void MaybePlant(SymbolId symbol);
  bool FitsPlanted(SymbolId symbol) const;

  std::uint32_t Choose(SymbolId choice) override;
  bool Continue(SymbolId repeat) override;
  char Leaf(SymbolId leaf) override;

  const Lexicon& lexicon_;
  const std::span<const std::string> oddities_;
  std::vector<Use> foci_;  // For a repeat, the index is unused.

  Choices* choices_ = nullptr;
  Style style_;
  std::int64_t budget_ = 0;
  // What is left of the text that is being planted. Decisions follow it while the grammar lets
  // them.
  std::string_view planted_;
};

}  // namespace splitcheck::grammar
