// The shrink steps of a grammar. Every case that they offer is in the grammar. The editor must
// outlive them.
#pragma once

#include <vector>

#include "editor.h"

namespace splitcheck::grammar {

// Gives all nodes of one symbol its simplest text.
ShrinkStep SimplifyEverywhere(const Editor& editor);

// Remove, hoist or simplify one node at a time. Each gives up after `most_offers` in a row.
std::vector<ShrinkStep> NodeSteps(const Editor& editor, std::size_t most_offers);

// Those, and the ones that drop what the grammar can spare of a range: as Format::ShrinkSteps.
std::vector<ShrinkStep> GrammarSteps(Editor& editor, const Case& test_case);

}  // namespace splitcheck::grammar
