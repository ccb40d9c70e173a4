#pragma once

#include <cstdint>

#include "properties/search/random.h"
#include "splitcheck/properties/case.h"

namespace splitcheck {

// Divides a large case's compressed form: at round decoded offsets, at round stored offsets (for
// which it rewrites the content's letters so that they compress less), or into very many members.
void ChooseLargeLayout(std::string_view letters, Random& random, Case& value);

}  // namespace splitcheck
