// The first stage: every short string over a few tokens, with every partition.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "option_values.h"

namespace splitcheck {

// The tokens that `options` suggest. With none, they are a, CR and LF.
std::vector<std::string> TokensFor(const ReadOptions& options, const Dialect& dialect);

// For Format::Enumerate.
std::vector<ShortFiles> ShortStrings(const TextSpace& space, std::optional<std::size_t> most_tokens,
                                     Shard part);

}  // namespace splitcheck
