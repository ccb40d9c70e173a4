// A grammar as a graph. Each rule, and each expression inside one, is a symbol.
#pragma once

#include <bitset>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace splitcheck::grammar {

using SymbolId = std::uint32_t;
using ByteSet = std::bitset<256>;

inline constexpr std::uint32_t kUnbounded = std::numeric_limits<std::uint32_t>::max();

enum class Kind {
  kText,      // The bytes of `text`.
  kByte,      // One of `bytes`.
  kSequence,  // Each of `parts`.
  kChoice,    // One of `parts`.
  kRepeat,    // From `least` to `most` items, each of which is parts[0].
};

struct Symbol {
  Kind kind = Kind::kSequence;
  std::string text;
  ByteSet bytes;
  std::vector<SymbolId> parts;
  std::uint32_t least = 0;
  std::uint32_t most = 0;

  std::string name;        // Empty unless it is a rule.
  std::uint32_t line = 0;  // 0 in a predefined rule.

  bool leaf() const { return kind == Kind::kText || kind == Kind::kByte; }
};

// One part of a choice, as its author wrote it.
struct Alternative {
  SymbolId choice = 0;
  SymbolId part = 0;
  std::string rule;
  std::string source;
  std::uint32_t line = 0;
};

struct Rules {
  std::vector<Symbol> symbols;
  SymbolId file = 0;
  std::vector<Alternative> alternatives;  // Without those of predefined rules.
};

}  // namespace splitcheck::grammar
