// What the large files of every format have in common.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "splitcheck/properties/format.h"

namespace splitcheck {

// The sizes that programmers give to buffers and batches, in rising order.
std::vector<std::uint64_t> RoundNumbers(std::uint64_t most);

// How many splits a file may have, given that a subject may read all of it for each.
std::uint64_t MostSplits(std::uint64_t size);

// Divides a large case's compressed form: at round decoded offsets, at round stored offsets (for
// which it shuffles the content's `letters` so that they compress less), or into very many members.
// Then it splits the stored bytes. A `recipe`, which is any number, leaves no detail to chance.
void LayOutCompressed(std::string_view letters, std::optional<std::uint64_t> recipe, Random& random,
                      Case& test_case);

}  // namespace splitcheck
