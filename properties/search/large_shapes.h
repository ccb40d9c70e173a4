#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "properties/search/large_cases.h"
#include "properties/search/large_writer.h"

namespace splitcheck {

// The sizes that programmers give to buffers and batches, in rising order.
std::vector<std::uint64_t> RoundNumbers(std::uint64_t most);

// Each shape has a few scripts, numbered from its most telling, in which nothing that matters is
// left to chance.
std::uint64_t ScriptsOf(Shape shape);

// With no `script`, every detail is random.
void WriteShape(Shape shape, std::uint64_t scale, std::optional<std::uint64_t> script,
                const ReadOptions& options, Random& random, LargeWriter& out);

}  // namespace splitcheck
