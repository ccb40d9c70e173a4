#pragma once

#include "splitcheck/properties/driver.h"

namespace splitcheck {

const Driver& RangesDriver();
const Driver& SizeDriver();
const Driver& CountDriver();
const Driver& ChunksDriver();

}  // namespace splitcheck
