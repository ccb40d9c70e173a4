// Makes derivations from a series of decisions.
#pragma once

#include <cstdint>
#include <vector>

#include "derivation.h"

namespace splitcheck::grammar {

// Makes the simplest decisions. A subclass that makes others must come back to these in the end.
class Deriver {
 public:
  explicit Deriver(const Grammar& grammar) : grammar_(grammar) {}
  virtual ~Deriver() = default;

  // Appends a node of `symbol`.
  void Derive(SymbolId symbol, Derivation& derivation);

  // A node of the route's first symbol, without the one node that the route leads to.
  Loop DeriveAround(const Route& route);

 protected:
  // Which part of a choice.
  virtual std::uint32_t Choose(SymbolId /*choice*/) { return 0; }
  // Whether a repeat that has enough items, and room for more, gets another.
  virtual bool Continue(SymbolId /*repeat*/) { return false; }
  // The byte, for Kind::kByte.
  virtual char Leaf(SymbolId leaf) { return grammar_.facts(leaf).members[0]; }

  const Grammar& grammar_;

 private:
  std::vector<Use> path_;  // The open nodes, with how many children each has.
};

Derivation Simplest(const Grammar& grammar, SymbolId symbol);

}  // namespace splitcheck::grammar
