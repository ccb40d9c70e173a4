#include "properties/search/case_edits.h"

#include <algorithm>
#include <vector>

namespace splitcheck {
namespace {

// `offsets` are in rising order.
void MoveOffsets(std::span<const Edit> edits, std::span<std::uint64_t> offsets) {
  std::uint64_t removed = 0;  // By the edits that are passed, modulo 2^64.
  auto edit = edits.begin();
  for (std::uint64_t& offset : offsets) {
    for (; edit != edits.end() && edit->start + edit->length <= offset; ++edit) {
      removed += edit->length - edit->replacement.size();
    }
    if (edit != edits.end()) offset = std::min(offset, edit->start + edit->replacement.size());
    offset -= removed;
  }
}

}  // namespace

Case Edited(const Case& value, std::span<const Edit> edits) {
  Case edited = value;
  edited.content.clear();
  std::size_t copied = 0;
  for (const Edit& edit : edits) {
    edited.content.append(value.content, copied, edit.start - copied).append(edit.replacement);
    copied = edit.start + edit.length;
  }
  edited.content.append(value.content, copied);

  MoveOffsets(edits, edited.layout.member_ends);
  MoveOffsets(edits, edited.layout.block_ends);
  if (value.options.codec != Codec::kNone) return edited;  // The rest are stored offsets.
  if (auto* cuts = std::get_if<Cuts>(&edited.splitting)) MoveOffsets(edits, cuts->at);
  if (edited.handoff) MoveOffsets(edits, {&edited.handoff->at, 1});
  if (edited.hole) {
    // What follows the hole stays where it is in the file.
    MoveOffsets(edits, {&edited.hole->at, 1});
    edited.hole->length += value.hole->at - edited.hole->at;
  }
  return edited;
}

Case Without(const Case& value, std::size_t start, std::size_t length) {
  const Edit edit{start, length, {}};
  return Edited(value, {&edit, 1});
}

Case Substituted(const Case& value, std::string_view from, std::string_view to) {
  std::vector<Edit> edits;
  for (std::size_t at = value.content.find(from); at != std::string::npos;
       at = value.content.find(from, at + from.size())) {
    edits.push_back({at, from.size(), to});
  }
  return Edited(value, edits);
}

}  // namespace splitcheck
