// Which options the generators may vary, and the values that they give them.
#pragma once

#include <string_view>
#include <vector>

#include "properties/search/random.h"
#include "splitcheck/properties/subject.h"

namespace splitcheck {

struct SearchSpace {
  Capabilities capabilities;
  Dialect dialect;
  std::vector<Option> pinned;
  ReadOptions pinned_values;  // The others are at their defaults.

  bool Varies(Option option) const;
};

// Whether each of the `pinned` options is in `options` as it is in `values`.
bool KeepsPinned(const ReadOptions& options, const std::vector<Option>& pinned,
                 const ReadOptions& values);

// Valid options, most of them at their defaults so that faults in one do not hide the others'.
ReadOptions RandomOptions(const SearchSpace& space, Random& random);

// Every shape of short delimiter, and the ones in common use. Empty if it is not to be varied.
std::vector<std::string_view> ListedDelimiters(const SearchSpace& space);

// The pinned options with a usual value of one other, for each option that changes how a large file
// is read, and for each codec.
std::vector<ReadOptions> TypicalOptions(const SearchSpace& space);

// The pinned options alone, then with each small value of one other option, then some mixtures.
// The list is the same for every seed.
std::vector<ReadOptions> SmallOptions(const SearchSpace& space);

}  // namespace splitcheck
