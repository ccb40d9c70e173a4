// Makes and changes cases, and keeps each one's content, records and derivation in step.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "padding.h"
#include "splitcheck/properties/format.h"
#include "tree.h"

namespace splitcheck::grammar {

// A method that returns no case could not make one in the grammar.
class Editor {
 public:
  // `format` is as in Case::format. The lexicon must outlive the editor.
  Editor(std::shared_ptr<const Grammar> grammar, const Lexicon& lexicon, std::string format,
         bool counts_records)
      : shared_grammar_(std::move(grammar)),
        grammar_(*shared_grammar_),
        padder_(grammar_, lexicon),
        format_(std::move(format)),
        counts_records_(counts_records) {}

  const Grammar& grammar() const { return grammar_; }

  Case NewCase(Derivation file, const Settings& options) const;

  // The case's own, or else one that is found for its content. Null if there is none.
  std::shared_ptr<const Derivation> DerivationOf(const Case& test_case) const;

  // `revision` is of the case's derivation.
  std::optional<Case> Revised(const Case& test_case, Revision revision) const;

  // As in Format.
  Outline OutlineOf(const Case& test_case) const;
  std::optional<Case> Edited(const Case& test_case, std::span<const Edit> edits) const;
  std::optional<Case> Padded(const Case& test_case, std::span<const Pad> pads);
  std::optional<Case> Repeated(const Case& test_case, Range records, std::uint64_t copies);

 private:
  void Attach(Derivation derivation, Case& test_case) const;

  const std::shared_ptr<const Grammar> shared_grammar_;
  const Grammar& grammar_;
  Padder padder_;
  const std::string format_;
  const bool counts_records_;
};

}  // namespace splitcheck::grammar
