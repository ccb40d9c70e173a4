#include "parts.h"

#include <algorithm>

namespace splitcheck {
namespace {

// Text needs nothing but its bytes, so its files are cut from the content when they are wanted.
bool IsText(const Case& file) { return file.format.empty(); }

void AppendHeldTo(const Case& part, std::uint64_t start, HeldTo& whole) {
  if (auto* records = std::get_if<RecordSpans>(&whole)) {
    for (const Range span : std::get<RecordSpans>(part.held_to).spans) {
      records->spans.push_back({start + span.start, span.length});
    }
  } else if (auto* written = std::get_if<WrittenRecords>(&whole)) {
    std::ranges::copy(std::get<WrittenRecords>(part.held_to).blocks,
                      std::back_inserter(written->blocks));
  }
}

}  // namespace

Case Joined(Case whole, std::vector<Case> parts) {
  whole.content = parts[0].content;
  whole.held_to = parts[0].held_to;
  whole.structure = parts[0].structure;
  whole.file_ends.clear();
  for (const Case& part : std::span(parts).subspan(1)) {
    whole.file_ends.push_back(whole.content.size());
    AppendHeldTo(part, whole.content.size(), whole.held_to);
    whole.content += part.content;
  }
  if (parts.size() > 1 && !IsText(whole)) {
    whole.structure = {std::make_shared<std::vector<Case>>(std::move(parts))};
  }
  return whole;
}

std::vector<Case> PartsOf(const Case& whole) {
  if (whole.file_ends.empty()) return {whole};
  const auto* kept = static_cast<const std::vector<Case>*>(whole.structure.value.get());
  if (kept == nullptr && !IsText(whole)) return {};
  std::vector<Case> parts;
  for (const Range file : whole.Files()) {
    Case part = kept != nullptr ? (*kept)[parts.size()]
                                : Case{.content = whole.content.substr(file.start, file.length),
                                       .held_to = whole.held_to};
    part.options = whole.options;
    part.splitting = whole.splitting;
    parts.push_back(std::move(part));
  }
  return parts;
}

}  // namespace splitcheck
