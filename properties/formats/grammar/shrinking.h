// The shrink steps of a grammar. Every case that they offer is in the grammar. The editor must
// outlive them.
#pragma once

#include <cstdint>
#include <vector>

#include "editor.h"

namespace splitcheck::grammar {

// Gives all nodes of one symbol its simplest text.
ShrinkStep SimplifyEverywhere(const Editor& editor);

// Remove, hoist or simplify one node at a time.
std::vector<ShrinkStep> NodeSteps(const Editor& editor);

// For content of `size` bytes. These drop what the grammar can spare of its end, which moves no
// byte off the edge of a buffer.
std::vector<ShrinkStep> TailSteps(Editor& editor, std::uint64_t size);

// These drop other ranges. They also put padding back, so that what follows moves by a round
// distance or not at all, and so stays on an edge.
std::vector<ShrinkStep> RangeSteps(Editor& editor, std::uint64_t size);

// In a small file, deletes a few bytes anywhere, or all of a node but one of its descendants. That
// may give the file another derivation altogether.
ShrinkStep DeleteBytes(const Editor& editor);

}  // namespace splitcheck::grammar
