#include "properties/search/large_cases.h"

#include <algorithm>
#include <vector>

#include "properties/search/large_layouts.h"
#include "properties/search/large_shapes.h"
#include "properties/search/random_cases.h"

namespace splitcheck {
namespace {

struct Opening {
  std::uint64_t script;
  ReadOptions options;
};

// The shape's scripts under the pinned options take turns with its first script under each other
// option. Later, and between the rest of those pairs, come random cases.
std::optional<Opening> OpeningOf(const SearchSpace& space, Shape shape, std::uint64_t ordinal) {
  constexpr std::uint64_t kLastOpening = 200;
  if (ordinal > kLastOpening) return std::nullopt;
  const std::vector<ReadOptions> typical = TypicalOptions(space);
  const std::uint64_t scripts = ScriptsOf(shape);
  for (std::uint64_t i = 0; i < std::max<std::uint64_t>(scripts, typical.size()); ++i) {
    if (i < scripts && ordinal-- == 0) return Opening{i, space.pinned_values};
    if (i < typical.size() && ordinal-- == 0) return Opening{0, typical[i]};
  }
  const std::uint64_t pair = ordinal / 2;
  if (ordinal % 2 == 1 || pair >= (scripts - 1) * typical.size()) return std::nullopt;
  return Opening{1 + pair / typical.size(), typical[pair % typical.size()]};
}

ReadOptions RandomLargeOptions(const SearchSpace& space, std::uint64_t scale, Random& random) {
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

}  // namespace

Case LargeCase(const SearchSpace& space, Shape shape, std::uint64_t scale, std::uint64_t ordinal,
               Random& random) {
  const std::optional<Opening> opening = OpeningOf(space, shape, ordinal);
  const std::optional<std::uint64_t> script =
      opening ? std::optional(opening->script) : std::nullopt;
  // How a seed's layout is chosen must not depend on the scale.
  Random layout_random(random.Below(-1));
  Case value{.options = opening ? opening->options : RandomLargeOptions(space, scale, random)};
  LargeWriter writer(value.options, space, /*plain=*/opening.has_value(), random);
  WriteShape(shape, scale, script, value.options, random, writer);
  const std::uint64_t most_splits = writer.MostSplits();
  writer.Finish(value);
  AvoidMagic(space, value);

  std::uint64_t stored_size = value.content.size();
  if (value.options.codec != Codec::kNone) {
    // Each shape's opening has another layout.
    ChooseLargeLayout(writer.vocabulary().letters(),
                      script ? std::optional(static_cast<std::size_t>(shape) + *script) : script,
                      layout_random, value);
    // Cuts in decoded offsets mean nothing in the stored file.
    stored_size = StoredFile(value).size();
    const std::uint64_t splits = std::min(random.Between(2, 5), most_splits);
    value.splitting = SplitSize{1 + stored_size / splits};
  }
  if (!opening) AddDisturbances(space, random, stored_size, 1 + scale / 64, value);
  return value;
}

}  // namespace splitcheck
