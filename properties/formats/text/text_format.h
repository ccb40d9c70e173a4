// Lines, custom delimiters, CSV, fixed-length records and UTF-16.
#pragma once

#include <memory>

#include "splitcheck/properties/format.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck {

// `dialect` is the subject's, as Probe learns it.
std::unique_ptr<Format> MakeTextFormat(const SearchSpace& space, const Dialect& dialect);

}  // namespace splitcheck
