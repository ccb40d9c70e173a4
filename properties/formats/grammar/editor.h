// Makes and changes cases, and keeps each one's content, records and derivation in step.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "padding.h"
#include "splitcheck/properties/format.h"
#include "tree.h"

namespace splitcheck::grammar {

// The half of a grammar's format that edits.
class Editor : public Format {
 public:
  // The lexicon must outlive the editor.
  Editor(const SearchSpace& space, std::shared_ptr<const Grammar> grammar, const Lexicon& lexicon,
         bool counts_records)
      : Format(space),
        shared_grammar_(std::move(grammar)),
        grammar_(*shared_grammar_),
        padder_(grammar_, lexicon),
        counts_records_(counts_records) {}

  const Grammar& grammar() const { return grammar_; }

  Case NewCase(Derivation file, const Settings& options) const;

  // The case's own, or else one that is found for its content. Null if there is none.
  std::shared_ptr<const Derivation> DerivationOf(const Case& test_case) const;

  // `revision` is of the case's derivation.
  std::optional<Case> Revised(const Case& test_case, Revision revision) const;

  Outline OutlineOf(const Case& test_case) override;
  std::optional<Case> Edited(const Case& test_case, std::span<const Edit> edits) override;
  std::optional<Case> Padded(const Case& test_case, std::span<const Pad> pads) override;
  std::optional<Case> Repeated(const Case& test_case, Range records, std::uint64_t copies) override;

 private:
  void Attach(Derivation derivation, Case& test_case) const;

  const std::shared_ptr<const Grammar> shared_grammar_;
  const Grammar& grammar_;
  Padder padder_;
  const bool counts_records_;
};

}  // namespace splitcheck::grammar
