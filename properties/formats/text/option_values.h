// Which options the generators may vary, and the values that they give them.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "splitcheck/properties/choices.h"
#include "splitcheck/properties/format.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck {

struct TextSpace : SearchSpace {
  Dialect dialect;
  ReadOptions pinned_values;  // The others are at their defaults.

  // A case's options, which leave out a quote that the dialect implies.
  Settings ToCaseOptions(ReadOptions options) const {
    if (dialect.quotes && !pins.Has(Name(Option::kQuote))) options.quote.reset();
    return ToSettings(options);
  }
};

// Whether a list of `count` elements gets one more. Each length from 1 to `most` is about as
// likely.
inline bool GoesOn(std::uint64_t count, std::uint64_t most, Choices& choices) {
  const std::uint64_t left = most - std::min(count, most);
  return choices.Percent(100 * left / (left + 1));
}

// For Format::NotSearched.
std::vector<std::string> UndeclaredOptions(const TextSpace& space);

// Valid options, most of them at their defaults so that faults in one do not hide the others'.
ReadOptions RandomOptions(const TextSpace& space, Choices& choices);

// Every shape of short delimiter, and the ones in common use. Empty if it is not to be varied.
std::vector<std::string_view> ListedDelimiters(const TextSpace& space);

// The pinned options with a usual value of one other, for each option that changes how a large file
// is read, and for each codec.
std::vector<ReadOptions> TypicalOptions(const TextSpace& space);

// The pinned options alone, then with each small value of one other option, then some mixtures.
// The list is the same for every seed.
std::vector<ReadOptions> SmallOptions(const TextSpace& space);

}  // namespace splitcheck
