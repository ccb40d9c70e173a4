// RapidCheck as the source of a format's choices.
#pragma once

#include <rapidcheck.h>

#include <memory>

#include "splitcheck/properties/format.h"

namespace splitcheck::gtest {

// A case shrinks by being drawn again from fewer and lower choices, so it needs no help from its
// format and never leaves it.
rc::Gen<Case> DrawnCases(const std::shared_ptr<Format>& format);

}  // namespace splitcheck::gtest
