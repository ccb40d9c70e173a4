#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "properties/search/random.h"
#include "splitcheck/properties/case.h"

namespace splitcheck {

// Divides a large case's compressed form: at round decoded offsets, at round stored offsets (for
// which it rewrites the content's letters so that they compress less), or into very many members.
// A `script`, which is any number, picks one of those with no detail left to chance.
void ChooseLargeLayout(std::string_view letters, std::optional<std::uint64_t> script,
                       Random& random, Case& value);

}  // namespace splitcheck
