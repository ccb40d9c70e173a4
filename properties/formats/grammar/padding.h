// Makes a derivation's text longer by exact amounts, or by copies of its records.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "lexicon.h"
#include "splitcheck/properties/format.h"
#include "tree.h"

namespace splitcheck::grammar {

// Whether a node of `symbol` can be grown: by more items, or by wrapping it in itself.
bool Grows(const Grammar& grammar, SymbolId symbol);

// Keeps what it learns of the grammar. Its arguments must outlive it.
class Padder {
 public:
  Padder(const Grammar& grammar, const Lexicon& lexicon) : grammar_(grammar), lexicon_(lexicon) {}

  // As Format::Padded. A pad gets the other filler if its own does not fit.
  std::optional<Revision> Padded(Steps file, std::span<const Pad> pads);

  // Adds that many copies of `records`, which are spans from RecordsOf, beside them.
  std::optional<Revision> WithCopies(Steps file, std::span<const Range> records,
                                     std::uint64_t copies);

 private:
  // The simplest loop of its length, with or without records.
  struct Unit {
    Loop loop;
    std::uint64_t bytes = 0;
    std::uint64_t closing_bytes = 0;
    std::size_t records = 0;
    bool plain = false;  // All letters and digits.
  };

  // A place for more copies of a loop: between the items of a repeat, or around a node.
  struct Site {
    std::size_t node = 0;
    std::size_t open_at = 0;
    std::size_t close_at = 0;
    std::uint64_t room = 0;
  };

  class Plan;

  const std::vector<Unit>& UnitsOf(SymbolId symbol);

  const Grammar& grammar_;
  const Lexicon& lexicon_;
  std::unordered_map<SymbolId, std::vector<Unit>> units_;
};

}  // namespace splitcheck::grammar
