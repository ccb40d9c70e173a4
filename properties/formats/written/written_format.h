// Files that the subject's own writer makes, from blocks of records. Nothing here knows a
// container.
#pragma once

#include <memory>

#include "splitcheck/properties/format.h"

namespace splitcheck {

// `subject` must outlive the format. An error means that its writer makes no file at all.
Result<std::unique_ptr<Format>> MakeWrittenFormat(SearchSpace space, Subject& subject);

}  // namespace splitcheck
