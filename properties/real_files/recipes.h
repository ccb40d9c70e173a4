// The ways to pad a small case so that its cuts fall on multiples of any split size.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "splitcheck/properties/format.h"

namespace splitcheck {

struct PaddingRecipe {
  enum class Filler {
    kRecords,
    kLetters,  // Inside a record.
    kCopies,   // Of the byte beside the padding, such as a run of empty lines.
    kNothing,
  };

  std::vector<std::uint64_t> cuts;  // Those of the small case that are to fall on boundaries.
  std::uint64_t at = 0;             // Where the padding before the first of them goes.
  Filler head = Filler::kRecords;
  Filler tail = Filler::kRecords;  // Planners leave a short last split to the one before it.
  bool whole_tail = false;         // Some planners cut where we mean only if all splits are equal.
  bool keeps_buffer_size = false;
  // How far a writer's padding has moved the cut is judged by the file's growth, and not by where
  // its records have gone, which an empty record does not show.
  bool by_growth = false;
};

// Those that make the most natural files first. `failing` has a single splitting.
std::vector<PaddingRecipe> RecipesFor(Format& format, const Case& failing);

// Nothing if the format cannot take the padding.
std::optional<Case> Padded(Format& format, const Case& failing, const PaddingRecipe& recipe,
                           std::uint64_t split_size);

}  // namespace splitcheck
