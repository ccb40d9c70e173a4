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

Case EditedThroughout(const Case& value, std::span<const Edit> edits) {
  constexpr std::uint64_t kLargeSplit = 16;
  Case edited = Edited(value, edits);
  auto* size = std::get_if<SplitSize>(&edited.splitting);
  if (size != nullptr && size->bytes > kLargeSplit && value.options.codec == Codec::kNone) {
    MoveOffsets(edits, {&size->bytes, 1});
    size->bytes = std::max<std::uint64_t>(size->bytes, 1);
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
  return EditedThroughout(value, edits);
}

void LimitSplits(std::uint64_t most, Case& value) {
  constexpr std::uint64_t kFraming = 40;
  Splitting& splitting = value.splitting;
  const bool plain = value.options.codec == Codec::kNone;
  // Compressing a file only to learn its size would cost more than it saves.
  const std::uint64_t size = value.content.size() + (plain ? 0 : kFraming);
  if (std::holds_alternative<EverySplit>(splitting) && size * size / 2 > most) {
    splitting = EveryCut{};
  }
  if (std::holds_alternative<EveryCut>(splitting) && 2 * size > most) splitting = SplitSize{1};
  if (auto* by_size = std::get_if<SplitSize>(&splitting); by_size && (plain || size < 4096)) {
    by_size->bytes = std::max(by_size->bytes, size / most);
  } else if (auto* by_count = std::get_if<SplitCount>(&splitting)) {
    by_count->splits = std::min(by_count->splits, most);
  } else if (auto* cuts = std::get_if<Cuts>(&splitting)) {
    cuts->at.resize(std::min(cuts->at.size(), most));
  }
}

}  // namespace splitcheck
