// Every derivation in turn, shortest first. A derivation's length is how many of its decisions are
// not the simplest: one more item, another alternative, another representative byte. Unlike a count
// of bytes, that reaches a second record as soon in a wordy format as in a terse one.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "derive.h"
#include "lexicon.h"

namespace splitcheck::grammar {

class Enumerator final : private Deriver {
 public:
  Enumerator(const Grammar& grammar, const Lexicon& lexicon)
      : Deriver(grammar), lexicon_(lexicon) {}

  // Has `derive` make the next one, and returns its length; or nothing if there are no more.
  // `derive` may be called several times, and starts afresh and does the same each time.
  std::optional<std::size_t> Next(const std::function<void(Deriver&)>& derive);

 private:
  // A decision that is not the simplest.
  struct Departure {
    std::vector<std::uint32_t> arities;  // Of all decisions, with only the earlier departures made.
    std::size_t decision = 0;
    std::uint32_t outcome = 0;
  };

  bool AdvanceLastDeparture();
  std::uint32_t Decide(std::size_t arity);

  std::uint32_t Choose(SymbolId choice) override { return Decide(grammar_[choice].parts.size()); }
  bool Continue(SymbolId /*repeat*/) override { return Decide(2) == 1; }
  char Leaf(SymbolId leaf) override {
    const std::string& bytes = lexicon_.representatives[leaf];
    return bytes[Decide(bytes.size())];
  }

  const Lexicon& lexicon_;
  std::vector<Departure> departures_;
  std::size_t lengths_begun_ = 0;
  std::size_t lengths_seen_ = 0;
  std::vector<std::uint32_t> arities_;  // Of the derivation under way.
  std::size_t departures_made_ = 0;
};

}  // namespace splitcheck::grammar
