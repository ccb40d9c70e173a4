// The third stage: files built to reach the vectors, buffers and batch limits that no option shows.
// One file covers every round size up to its own, since a slow subject has time for few of them.
#pragma once

#include <array>
#include <cstdint>

#include "properties/search/random.h"
#include "properties/search/search_space.h"
#include "splitcheck/properties/case.h"

namespace splitcheck {

enum class Shape {
  kLongRecord,  // One record longer than the scale, with cuts near its ends.
  kEdges,       // Tokens astride every multiple of a round size, from the file's or split's start.
  kRoundLengths,  // Records whose lengths are round numbers, give or take a few bytes.
  kManyRecords,   // Splits whose record counts are round numbers, give or take one.
  kLongRun,       // One token over and over, which meets the edges of a buffer of any size.
  kManySplits,
  kOddRecords,  // Every oddity at every place in a record, for paths that only large input takes.
};
inline constexpr std::array kShapes = {Shape::kLongRecord,  Shape::kEdges,   Shape::kRoundLengths,
                                       Shape::kManyRecords, Shape::kLongRun, Shape::kManySplits,
                                       Shape::kOddRecords};

// A file of about one to four times `scale` bytes, which is a power of two. `ordinal` counts the
// cases of this shape and scale so far: the first ones are the likeliest to show a fault.
Case LargeCase(const SearchSpace& space, Shape shape, std::uint64_t scale, std::uint64_t ordinal,
               Random& random);

}  // namespace splitcheck
