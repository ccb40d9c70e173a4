// Carries an edit of a text over to its derivation.
#pragma once

#include <optional>
#include <string_view>

#include "tree.h"

namespace splitcheck::grammar {

// A derivation of `text`, which is that of `file`, with `replacement` in place of the bytes in
// `range`. Only the smallest node that can take the edit is parsed again, so the text may be large.
// None if the result is not in the grammar, or if that node is too large to tell.
std::optional<Derivation> Reparsed(const Grammar& grammar, Steps file, std::string_view text,
                                   Range range, std::string_view replacement);

}  // namespace splitcheck::grammar
