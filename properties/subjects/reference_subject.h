#pragma once

#include <memory>

#include "splitcheck/properties/subject.h"

namespace splitcheck {

// The project's own reader, with every capability. With Drive::kSize it runs its planner too.
std::unique_ptr<Subject> MakeReferenceSubject(Drive drive = Drive::kRanges);

}  // namespace splitcheck
