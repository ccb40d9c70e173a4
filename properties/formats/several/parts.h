// A case of several files, and a case for each of them.
#pragma once

#include <vector>

#include "splitcheck/properties/format.h"

namespace splitcheck {

// `whole` with these files in place of its own. There must be at least one.
Case Joined(Case whole, std::vector<Case> parts);

// Each has the whole's options and splitting. Empty if they cannot be told apart, as with a saved
// case of written files.
std::vector<Case> PartsOf(const Case& whole);

// Every list of up to three of the files of `single`, shortest first. The gap between two files
// counts as a token.
ShortFiles ShortLists(ShortFiles single, std::optional<std::size_t> most_tokens, Shard part);

}  // namespace splitcheck
