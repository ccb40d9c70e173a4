#include "large_cases.h"

#include <algorithm>
#include <vector>

#include "large_shapes.h"
#include "splitcheck/properties/large_layouts.h"
#include "splitcheck/properties/random_case.h"

namespace splitcheck {
namespace {

struct Opening {
  std::uint64_t recipe;  // An index into the shape's.
  ReadOptions options;
};

// The shape's recipes under the pinned options take turns with its first recipe under each other
// option. Later, and between the rest of those pairs, come random cases.
std::optional<Opening> OpeningOf(const TextSpace& space, const Shape& shape,
                                 std::uint64_t ordinal) {
  constexpr std::uint64_t kLastOpening = 200;
  if (ordinal > kLastOpening) return std::nullopt;
  const std::vector<ReadOptions> typical = TypicalOptions(space);
  const std::uint64_t recipes = shape.recipes.size();
  for (std::uint64_t i = 0; i < std::max<std::uint64_t>(recipes, typical.size()); ++i) {
    if (i < recipes && ordinal-- == 0) return Opening{i, space.pinned_values};
    if (i < typical.size() && ordinal-- == 0) return Opening{0, typical[i]};
  }
  const std::uint64_t pair = ordinal / 2;
  if (ordinal % 2 == 1 || pair >= (recipes - 1) * typical.size()) return std::nullopt;
  return Opening{1 + pair / typical.size(), typical[pair % typical.size()]};
}

ReadOptions RandomLargeOptions(const TextSpace& space, std::uint64_t scale, Random& random) {
  ReadOptions options = RandomOptions(space, random);
  // A tiny buffer would make a large file slow, and hide the subject's own size.
  if (space.Varies(Option::kBufferSize) && options.buffer_size < scale / 256) {
    options.buffer_size = 0;
  }
  const std::uint64_t length = 1 + random.Skewed(scale);
  if (space.Varies(Option::kRecordLength) && options.record_length != 0 && scale > 1024) {
    options.record_length = length;
  }
  return options;
}

Case LargeCase(const TextSpace& space, const Shape& shape, std::uint64_t scale,
               std::uint64_t ordinal, Random& random) {
  const std::optional<Opening> opening = OpeningOf(space, shape, ordinal);
  // How a seed's layout is chosen must not depend on the scale.
  Random layout_random(random.Below(-1));
  const ReadOptions options = opening ? opening->options : RandomLargeOptions(space, scale, random);
  LargeWriter writer(options, space, /*plain=*/opening.has_value(), random);
  WriteShape(shape, scale, opening ? std::optional(shape.recipes[opening->recipe]) : std::nullopt,
             options, random, writer);
  Case test_case = writer.Finish();
  if (options.codec != Codec::kNone) {
    // Each shape's opening has another layout.
    const std::uint64_t turn = (&shape - Shapes().data()) + (opening ? opening->recipe : 0);
    LayOutCompressed(writer.vocabulary().letters(), opening ? std::optional(turn) : std::nullopt,
                     layout_random, test_case);
  }
  if (!opening)
    DrawReadConditions(space, random, StoredFile(test_case).size(), 1 + scale / 64, test_case);
  return test_case;
}

}  // namespace

std::vector<LargeShape> TextShapes(const TextSpace& space) {
  std::vector<LargeShape> shapes;
  for (const Shape& shape : Shapes()) {
    shapes.push_back({shape.scales, shape.weight,
                      std::bind_front(LargeCase, std::cref(space), std::cref(shape))});
  }
  return shapes;
}

}  // namespace splitcheck
