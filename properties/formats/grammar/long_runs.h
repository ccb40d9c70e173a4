// Large files in which one repeat or recursion of the grammar goes on and on.
#pragma once

#include <cstdint>
#include <vector>

#include "draw.h"

namespace splitcheck::grammar {

struct LongRun {
  Derivation file;
  std::vector<std::uint64_t> cuts;
};

// The symbols that can make a run.
std::vector<SymbolId> RunSymbols(const Grammar& grammar);

// A file with about `bytes` more in one node of `symbol`. It may be a long comment or field, or a
// great many blank lines or varied records. The length of what is copied is prime to 10
// if it can be, so that it meets the edges of a round buffer at every phase.
LongRun DrawLongRun(const Grammar& grammar, SymbolId symbol, std::uint64_t bytes, Drawer& drawer,
                    Choices& choices);

}  // namespace splitcheck::grammar
