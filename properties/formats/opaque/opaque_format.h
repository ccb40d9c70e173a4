// The format of one real file, of which nothing is known but what its reader makes of it.
#pragma once

#include <memory>
#include <string_view>

#include "splitcheck/properties/format.h"

namespace splitcheck {

// As in Case::format. Such a case is held to OwnReadOnly.
inline constexpr std::string_view kOpaqueFormat = "opaque";

// It makes no files. An edit is valid if `subject`, unsplit, then gives only records that it gave
// before, and cases shrink by deleting stretches.
std::unique_ptr<Format> MakeOpaqueFormat(SearchSpace space, Subject& subject);

}  // namespace splitcheck
