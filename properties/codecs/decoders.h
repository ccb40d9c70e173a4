// Decoding on the codecs' standard libraries, as a check on the reference reader's own.
#pragma once

#include <functional>
#include <string_view>

#include "splitcheck/reader/options.h"

namespace splitcheck {

// Gives `take` the content of `stored` piece by piece, until it returns false or the data stops
// being valid. It names no cause, which is the reference reader's job.
void Decode(std::string_view stored, Codec codec,
            const std::function<bool(std::string_view)>& take);

}  // namespace splitcheck
