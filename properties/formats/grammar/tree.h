// A derivation seen as a tree, and changes to it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "derivation.h"

namespace splitcheck::grammar {

// Puts `steps` in place of those from `begin` up to `end`.
struct Splice {
  std::size_t begin = 0;
  std::size_t end = 0;
  Derivation steps;
};

// Puts `text` in place of `length` bytes at each of `copies` places that are `period` apart.
struct TextChange {
  std::uint64_t start = 0;
  std::uint64_t length = 0;
  std::string text;
  std::uint64_t copies = 1;
  std::uint64_t period = 0;
};

// A derivation that was made from another, and what that did to the text.
struct Revision {
  Derivation derivation;
  std::vector<TextChange> changes;
};

// A node is named by the index of its first step. The grammar and the steps must outlive the tree.
class Tree {
 public:
  static constexpr std::size_t kNone = kUnbounded;

  Tree(const Grammar& grammar, Steps steps);

  const Grammar& grammar() const { return grammar_; }
  std::size_t size() const { return steps_.size(); }
  const Step& operator[](std::size_t step) const { return steps_[step]; }
  Steps Between(std::size_t begin, std::size_t end) const {
    return steps_.subspan(begin, end - begin);
  }
  Steps Subtree(std::size_t node) const { return Between(node, end(node)); }

  // Whether a node of a symbol starts at `step`, and whether it is one of that kind.
  bool IsSymbol(std::size_t step) const {
    return steps_[step].type <= Step::Type::kNode && !steps_[step].closes;
  }
  bool Is(std::size_t step, Kind kind) const {
    return IsSymbol(step) && grammar_[steps_[step].symbol].kind == kind;
  }

  // The step after the node's last.
  std::size_t end(std::size_t node) const { return places_[node].end; }
  // The node whose children `step` comes among, or after if it closes the node.
  std::size_t parent(std::size_t step) const { return places_[step].parent; }
  // How much text comes before `step`, which may be size(). In a stretch, before its first copy.
  std::uint64_t offset(std::size_t step) const { return places_[step].offset; }
  std::uint64_t length(std::size_t node) const { return offset(end(node)) - offset(node); }
  // The step that starts the stretch in which the gap before `step` lies, or kNone.
  std::size_t stretch(std::size_t step) const { return places_[step].stretch; }
  // The step that ends the stretch that starts at `start`.
  std::size_t StretchEnd(std::size_t start) const;
  // False for a node that has its start and its end on different sides of a nest's core.
  bool Replaceable(std::size_t node) const { return stretch(node) == stretch(end(node)); }

  // How many items a child of a repeat stands for, and how many the whole repeat has.
  std::uint64_t ItemsIn(std::size_t child) const;
  std::uint64_t ItemsOf(std::size_t repeat) const { return places_[repeat].items; }
  // The first step with at least that much text before it.
  std::size_t StepAt(std::uint64_t offset) const;

  // `splices` are in order, and each starts and ends in the same stretch or in none. One that is in
  // a stretch changes every copy.
  Revision Spliced(std::span<const Splice> splices) const;

  // The same text, with the bytes on both sides of each offset outside any stretch. `offsets` rise.
  Derivation OpenedAt(std::span<const std::uint64_t> offsets) const;

 private:
  struct Place {
    std::uint64_t offset = 0;
    std::uint32_t end = 0;
    std::uint32_t parent = kNone;
    std::uint32_t stretch = kNone;
    std::uint32_t items = 0;
  };

  const Grammar& grammar_;
  Steps steps_;
  std::vector<Place> places_;
};

}  // namespace splitcheck::grammar
