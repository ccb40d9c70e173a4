// How a text follows from a grammar: its parse tree, written out flat in the order of the text.
// What repeats is stored once with a count, so a file of megabytes takes a few hundred steps.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "grammar.h"
#include "splitcheck/reader/range.h"

namespace splitcheck::grammar {

// A leaf is one step. Any other node is a step that opens it, its children, and one that closes it.
struct Step {
  enum class Type : std::uint8_t {
    kLeaf,  // `value` is the byte, for Kind::kByte.
    kNode,  // `value` is the part that was chosen, for Kind::kChoice.
    // The rest stand for no symbol, and have a number of copies as their `value`.
    kRun,   // Items of the repeat around it, which come that many times over.
    kNest,  // A node with a kCore somewhere inside, wrapped that many times around the core.
    kCore,  // A node of the same symbol as the nest's.
  };

  SymbolId symbol = 0;
  std::uint32_t value = 0;
  Type type = Type::kLeaf;
  bool closes = false;

  // A stretch is a series of steps that is copied: a run, or either side of a nest's core. No
  // stretch holds another.
  bool StartsStretch() const { return type >= Type::kRun && closes == (type == Type::kCore); }
  bool EndsStretch() const { return type >= Type::kRun && closes != (type == Type::kCore); }
};

using Derivation = std::vector<Step>;
using Steps = std::span<const Step>;

inline void Append(Steps steps, Derivation& derivation) {
  derivation.insert(derivation.end(), steps.begin(), steps.end());
}

// Steps that can come any number of times: items of a repeat, which have no `close`, or what a
// recursive rule puts before and after itself. They hold no stretch.
struct Loop {
  Derivation open;
  Derivation close;
};

// Appends that many copies of each side.
void AppendCopies(Steps open, Steps close, std::uint64_t copies, Derivation& opened,
                  Derivation& closed);

// The same steps with every copy written out.
Derivation Unrolled(Steps steps);

// `steps` need not be whole nodes, but hold only whole stretches.
std::string TextOf(const Grammar& grammar, Steps steps);

// Each use of the record rule outside another.
std::vector<Range> RecordsOf(const Grammar& grammar, Steps steps);

// Where the literals and characters lie that are more than a letter or a digit. Of a long stretch,
// only the first and last few copies have theirs.
std::vector<Range> MarksOf(const Grammar& grammar, Steps steps);

}  // namespace splitcheck::grammar
