// The records and blocks that the writer is asked for.
#pragma once

#include "writer.h"

namespace splitcheck {

Document DrawDocument(const Writer& writer, const SearchSpace& space, Choices& choices);

// For Format::Enumerate. The tokens are a letter, an empty record, a record that holds framing, and
// the end of a block.
ShortFiles ShortDocuments(Writer& writer, const SearchSpace& space,
                          std::optional<std::size_t> most_tokens, Shard part);

// The large shapes that need blocks, which the generic ones know nothing of.
std::vector<LargeShape> BlockShapes(Writer& writer, Format& format);

}  // namespace splitcheck
