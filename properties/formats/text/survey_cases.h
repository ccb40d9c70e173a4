// Small files that each hold many awkward things, in a fixed order with the likeliest first. A slow
// subject meets them all in a few hundred requests, where chance would take thousands. Once a list
// is through, it starts again with options and cuts varied.
#pragma once

#include "option_values.h"

namespace splitcheck {

std::vector<Survey> TextSurveys(Format& format, const TextSpace& space);

}  // namespace splitcheck
