// Files that are made from an ABNF grammar, and whose records are the uses of its `record` rule.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "splitcheck/properties/format.h"

namespace splitcheck {

struct BundledGrammar {
  std::string_view name;
  std::string_view abnf;

  // Its first comment line.
  std::string_view summary() const;
};

// They are built in, so that any program has them by name. Their files are installed for copying.
std::span<const BundledGrammar> BundledGrammars();

// `grammar` is a bundled grammar's name, or else a file's path. An error names the file and line.
Result<std::unique_ptr<Format>> MakeGrammarFormat(const SearchSpace& space,
                                                  const std::string& grammar);

// The same from the grammar's text. `name` is for reports.
Result<std::unique_ptr<Format>> MakeGrammarFormat(const SearchSpace& space, std::string_view name,
                                                  std::string_view abnf);

}  // namespace splitcheck
