#include "editor.h"

#include <algorithm>
#include <vector>

#include "recognize.h"
#include "reparse.h"

namespace splitcheck::grammar {
namespace {

// What a case keeps as its structure.
struct Derived {
  std::shared_ptr<const Grammar> grammar;
  Derivation derivation;
};

}  // namespace

Case Editor::NewCase(Derivation file, const Settings& options) const {
  Case test_case{.content = TextOf(grammar_, file), .options = options};
  Attach(std::move(file), test_case);
  return test_case;
}

void Editor::Attach(Derivation derivation, Case& test_case) const {
  test_case.format = name();
  test_case.held_to = OwnReadOnly{};
  if (counts_records_) test_case.held_to = RecordSpans{RecordsOf(grammar_, derivation)};
  test_case.structure = {
      std::make_shared<const Derived>(Derived{shared_grammar_, std::move(derivation)})};
}

std::shared_ptr<const Derivation> Editor::DerivationOf(const Case& test_case) const {
  // Several files have a structure of their own, and are edited one by one.
  if (!test_case.file_ends.empty()) return nullptr;
  const auto* own = static_cast<const Derived*>(test_case.structure.value.get());
  if (own != nullptr && test_case.format == name() && own->grammar == shared_grammar_ &&
      TextOf(grammar_, own->derivation) == test_case.content) {
    return {test_case.structure.value, &own->derivation};
  }
  std::optional<Derivation> found = Recognize(grammar_, grammar_.file(), test_case.content);
  return found ? std::make_shared<const Derivation>(std::move(*found)) : nullptr;
}

std::optional<Case> Editor::Revised(const Case& test_case, Revision revision) const {
  constexpr std::uint64_t kMostEdits = 1 << 21;
  std::vector<Edit> edits;
  for (const TextChange& change : revision.changes) {
    if (edits.size() + change.copies > kMostEdits) return std::nullopt;
    for (std::uint64_t copy = 0; copy < change.copies; ++copy) {
      edits.push_back({change.start + copy * change.period, change.length, change.text});
    }
  }
  if (!std::ranges::is_sorted(edits, {}, &Edit::start)) {
    std::ranges::stable_sort(edits, {}, &Edit::start);
  }
  Case revised = WithEdits(test_case, edits);
  Attach(std::move(revision.derivation), revised);
  return revised;
}

Outline Editor::OutlineOf(const Case& test_case) {
  const std::shared_ptr<const Derivation> derivation = DerivationOf(test_case);
  if (!derivation) return {};
  Outline outline{RecordsOf(grammar_, *derivation), MarksOf(grammar_, *derivation)};
  // What lies between two records goes with the first.
  for (std::size_t i = 1; i < outline.records.size(); ++i) {
    outline.records[i - 1].length = outline.records[i].start - outline.records[i - 1].start;
  }
  return outline;
}

std::optional<Case> Editor::Edited(const Case& test_case, std::span<const Edit> edits) {
  constexpr std::size_t kFewEdits = 16;
  if (!test_case.file_ends.empty()) return std::nullopt;
  Case edited = WithEdits(test_case, edits);
  std::optional<Derivation> derivation;
  if (const auto before = edits.size() <= kFewEdits ? DerivationOf(test_case) : nullptr) {
    // From the last to the first, each edit finds the text before it unchanged.
    derivation = *before;
    for (auto edit = edits.rbegin(); edit != edits.rend() && derivation; ++edit) {
      derivation = Reparsed(grammar_, *derivation, TextOf(grammar_, *derivation),
                            {edit->start, edit->length}, edit->replacement);
    }
    if (!derivation && edits.size() == 1) return std::nullopt;
  }
  if (!derivation) derivation = Recognize(grammar_, grammar_.file(), edited.content);
  if (!derivation) return std::nullopt;
  Attach(std::move(*derivation), edited);
  return edited;
}

std::optional<Case> Editor::Padded(const Case& test_case, std::span<const Pad> pads) {
  const std::shared_ptr<const Derivation> derivation = DerivationOf(test_case);
  std::optional<Revision> padded = derivation ? padder_.Padded(*derivation, pads) : std::nullopt;
  return padded ? Revised(test_case, std::move(*padded)) : std::nullopt;
}

std::optional<Case> Editor::Repeated(const Case& test_case, Range records, std::uint64_t copies) {
  const std::shared_ptr<const Derivation> derivation = DerivationOf(test_case);
  if (!derivation) return std::nullopt;
  const std::vector<Range> spans = RecordsOf(grammar_, *derivation);
  if (copies == 0 || records.end() > spans.size()) return std::nullopt;
  std::optional<Revision> repeated = padder_.WithCopies(
      *derivation, std::span(spans).subspan(records.start, records.length), copies - 1);
  return repeated ? Revised(test_case, std::move(*repeated)) : std::nullopt;
}

}  // namespace splitcheck::grammar
