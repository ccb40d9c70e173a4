// Cases of several files, each of them in another format.
#pragma once

#include <memory>

#include "splitcheck/properties/format.h"

namespace splitcheck {

std::unique_ptr<Format> MakeSeveralFiles(std::unique_ptr<Format> of_each);

}  // namespace splitcheck
