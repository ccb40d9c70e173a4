// Turns a text back into a derivation, by Earley's algorithm.
#pragma once

#include <optional>
#include <string_view>

#include "derivation.h"

namespace splitcheck::grammar {

// One derivation of `text` from `symbol`. None if it has none, or if finding one takes over about a
// tenth of a second, as it does past 100 KB or so.
std::optional<Derivation> Recognize(const Grammar& grammar, SymbolId symbol, std::string_view text);

// The same for any number of items of a repeat, without the repeat's own node.
std::optional<Derivation> RecognizeItems(const Grammar& grammar, SymbolId repeat,
                                         std::string_view text);

}  // namespace splitcheck::grammar
