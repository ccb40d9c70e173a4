// A grammar that is known to be usable, with what generating from it needs to know.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "splitcheck/reader/error.h"
#include "symbol.h"

namespace splitcheck::grammar {

// Limits on the simplest text of any one rule.
inline constexpr std::uint64_t kMaxSimplestBytes = 1 << 20;
inline constexpr std::uint64_t kMaxSimplestNodes = 1 << 18;

// How hard bytes are on the eye: 0 for "a", and most for what cannot be printed.
std::uint64_t Oddness(std::string_view bytes);

// Whether it is a letter or a digit.
bool IsPlain(char byte);

// The size of a derivation. The less one is the simpler.
struct Cost {
  std::uint64_t bytes = 0;
  std::uint64_t oddness = 0;
  std::uint64_t nodes = 0;

  friend auto operator<=>(const Cost&, const Cost&) = default;
};

// A symbol's use as a part of another.
struct Use {
  SymbolId parent = 0;
  std::uint32_t index = 0;
};

// Uses that lead down from one symbol to another.
using Route = std::vector<Use>;

struct Facts {
  Cost simplest;
  ByteSet first;           // The bytes that its text can start with.
  std::string members;     // For Kind::kByte: all of them, the plainest first.
  bool reachable = false;  // From the file's rule. The rest is set only if so.
  std::vector<Use> uses;   // The first is on a shortest route from the file's rule.
  bool holds_records = false;
  // The symbols that can each hold the others have the same number here.
  std::uint32_t component = 0;
  bool recursive = false;
  // It is recursive, and never holds itself twice. Such a rule stands for a count, and not for a
  // tree, so a reader can be expected to take it to any depth.
  bool chain = false;
};

// Never changes, so threads may share it. The parts of each choice are in order, simplest first.
class Grammar {
 public:
  // An error names its line.
  static Result<Grammar> Parse(std::string_view abnf);

  std::size_t size() const { return rules_.symbols.size(); }
  const Symbol& operator[](SymbolId id) const { return rules_.symbols[id]; }
  const Facts& facts(SymbolId id) const { return facts_[id]; }
  bool nullable(SymbolId id) const { return facts_[id].simplest.bytes == 0; }

  SymbolId file() const { return rules_.file; }
  // The rule named "record", if there is one.
  std::optional<SymbolId> record() const { return record_; }
  std::span<const Alternative> alternatives() const { return rules_.alternatives; }

  // A shortest route from a recursive symbol to itself.
  Route Cycle(SymbolId id) const;

 private:
  explicit Grammar(Rules rules);

  Result<void> FindSimplest();
  Result<void> CheckEnds(const std::vector<bool>& ends) const;
  void FindUses();
  void FindFirstBytes();
  void FindRecursion();

  Rules rules_;
  std::vector<Facts> facts_;
  std::optional<SymbolId> record_;
};

}  // namespace splitcheck::grammar
