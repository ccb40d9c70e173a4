#include "splitcheck/properties/case_edits.h"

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

Case WithEdits(const Case& test_case, std::span<const Edit> edits) {
  Case edited = test_case;
  edited.content.clear();
  std::size_t copied = 0;
  for (const Edit& edit : edits) {
    edited.content.append(test_case.content, copied, edit.start - copied).append(edit.replacement);
    copied = edit.start + edit.length;
  }
  edited.content.append(test_case.content, copied);

  MoveOffsets(edits, edited.file_ends);
  MoveOffsets(edits, edited.layout.member_ends);
  MoveOffsets(edits, edited.layout.block_ends);
  if (test_case.codec() != Codec::kNone) return edited;  // The rest are stored offsets.
  if (auto* cuts = std::get_if<Cuts>(&edited.splitting)) MoveOffsets(edits, cuts->at);
  if (edited.handoff) MoveOffsets(edits, {&edited.handoff->at, 1});
  if (edited.hole) {
    // What follows the hole stays where it is in the file.
    MoveOffsets(edits, {&edited.hole->at, 1});
    edited.hole->length += test_case.hole->at - edited.hole->at;
  }
  return edited;
}

Case EditedThroughout(const Case& test_case, std::span<const Edit> edits) {
  constexpr std::uint64_t kLargeSplit = 16;
  Case edited = WithEdits(test_case, edits);
  auto* size = std::get_if<SplitSize>(&edited.splitting);
  if (size != nullptr && size->bytes > kLargeSplit && test_case.codec() == Codec::kNone) {
    MoveOffsets(edits, {&size->bytes, 1});
    size->bytes = std::max<std::uint64_t>(size->bytes, 1);
  }
  return edited;
}

Case Without(const Case& test_case, std::size_t start, std::size_t length) {
  const Edit edit{start, length, {}};
  return WithEdits(test_case, {&edit, 1});
}

Case Substituted(const Case& test_case, std::string_view from, std::string_view to) {
  std::vector<Edit> edits;
  for (std::size_t at = test_case.content.find(from); at != std::string::npos;
       at = test_case.content.find(from, at + from.size())) {
    edits.push_back({at, from.size(), to});
  }
  return EditedThroughout(test_case, edits);
}

std::vector<Range> Case::Files() const {
  std::vector<Range> files;
  std::uint64_t start = 0;
  for (const std::uint64_t end : file_ends) {
    files.push_back({start, end - start});
    start = end;
  }
  files.push_back({start, content.size() - start});
  return files;
}

}  // namespace splitcheck
