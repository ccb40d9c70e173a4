// The shrink steps of a grammar. Every case that they offer is in the grammar. The editor must
// outlive them.
#pragma once

#include <cstdint>
#include <vector>

#include "editor.h"

namespace splitcheck::grammar {

// Gives all nodes of one symbol its simplest text.
ShrinkStep SimplifyEverywhere(const Editor& editor);

// Remove, hoist or simplify one node at a time. Each gives up after `most_offers` in a row.
std::vector<ShrinkStep> NodeSteps(const Editor& editor, std::size_t most_offers);

// The next three drop what the grammar can spare of a range of content that has `size` bytes.

// From the end of the file; or with padding put back, so that what follows moves by a round
// distance. Either way, a byte on the edge of a buffer stays on one.
std::vector<ShrinkStep> EdgeKeepingSteps(Editor& editor, std::uint64_t size);

// From beside the cuts and the long runs, and from all over.
std::vector<ShrinkStep> DropSteps(Editor& editor, std::uint64_t size);

// With a cut moved back as far, or with plain padding in its place.
std::vector<ShrinkStep> RefillSteps(Editor& editor, std::uint64_t size);

// In a small file, deletes a few bytes anywhere, or all of a node but one of its descendants. That
// may give the file another derivation altogether.
ShrinkStep DeleteBytes(const Editor& editor);

}  // namespace splitcheck::grammar
