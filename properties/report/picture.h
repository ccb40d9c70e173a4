// A failing file, divided where it was cut.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "splitcheck/properties/case.h"

namespace splitcheck {

struct Stretch {
  // What comes before it. A compressed file is cut in bytes that are not shown, so its picture has
  // the edges of members and blocks.
  enum class Mark { kNone, kCut, kMember, kBlock, kHole };

  Mark mark = Mark::kNone;
  std::uint64_t offset = 0;
  std::string_view bytes;  // Into the case's content.
};

// At least one stretch. Past a few dozen marks, the last stretch holds all the rest.
std::vector<Stretch> Stretches(const Case& test_case);

}  // namespace splitcheck
