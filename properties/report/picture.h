// A failing case's bytes, divided where the reader is known to have been cut.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "splitcheck/properties/report.h"

namespace splitcheck {

struct Stretch {
  // What comes before it. A compressed file is cut in bytes that are not shown, so its picture has
  // the edges of members and blocks.
  enum class Mark { kNone, kCut, kMember, kBlock, kHole };

  Mark mark = Mark::kNone;
  std::uint64_t offset = 0;  // In its file, not counting a hole.
  std::string_view bytes;    // Into the case's content.
};

struct FilePicture {
  std::string label;    // "file", "file 2" or "stream".
  std::string caption;  // Its size, and what is not drawn.
  // At least one. Past a few dozen marks, the last stretch holds all the rest.
  std::vector<Stretch> stretches;
};

// One for each of the first files. None if the finding has no bytes to show.
std::vector<FilePicture> Pictures(const Finding& finding, Drive drive);

// Where the ranges or chunks that were read begin, apart from 0. A reader that is given a size or a
// count makes cuts of its own, which are not known.
std::vector<std::uint64_t> KnownCuts(const Failure& failure, Drive drive);

// "cut", "member", "block" or "hole of 5 NULs".
std::string NameOfMark(Stretch::Mark mark, const Case& test_case);

}  // namespace splitcheck
