// The texts and bytes that mean something in a grammar, and so may fool its readers as data.
#pragma once

#include <string>
#include <vector>

#include "grammar.h"

namespace splitcheck::grammar {

struct Lexicon {
  // `tokens` count as literals.
  explicit Lexicon(const Grammar& grammar, const std::vector<std::string>& tokens = {});

  // The line ends, the grammar's strings, and the simplest text of each of its short sequences.
  std::vector<std::string> literals;
  // Their starts and ends, and each with one byte changed, added or put in the other case.
  std::vector<std::string> near_misses;
  // For each Kind::kByte symbol, the few of its bytes that stand for all, the plainest first.
  std::vector<std::string> representatives;
};

}  // namespace splitcheck::grammar
