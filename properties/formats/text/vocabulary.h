// The pieces that generated files are made of.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "splitcheck/properties/choices.h"
#include "splitcheck/properties/dialect.h"
#include "splitcheck/reader/options.h"

namespace splitcheck {

inline constexpr std::string_view kUtf8Bom = "\xEF\xBB\xBF";

// Data that some system takes for a line end, a blank, a comment, a missing value or the end of the
// file, the likeliest first; then every single byte but CR and LF. Only what is valid as `bytes`.
const std::vector<std::string>& Oddities(Bytes bytes);

// Pieces are UTF-8, whatever the file's encoding: Encoded converts them.
class Vocabulary {
 public:
  Vocabulary(const ReadOptions& options, const Dialect& dialect);

  // Letters that mean nothing under these options.
  const std::string& letters() const { return letters_; }

  // What ends a record, the longest first.
  const std::vector<std::string>& terminators() const { return terminators_; }

  // The one that every reader handles best: LF, if it is one.
  const std::string& Plainest() const;

  // Some of them, as one file may mix them.
  std::vector<std::string> SomeTerminators(Choices& choices) const;

  // Data that looks like syntax under these options: parts of the delimiter, line ends that are
  // not terminators, escaped terminators, the separator.
  const std::vector<std::string>& near_misses() const { return near_misses_; }

  // Those that are valid under these options.
  std::span<const std::string> oddities() const { return *oddities_; }
  const std::string& RandomOddity(Choices& choices) const;

  // Records of one field with `oddity` first, alone, inside and last, beside that many letters.
  std::array<std::string, 4> RecordsWith(const std::string& oddity, std::size_t letters) const;

  // In quotes, with the quotes inside doubled. The quote option must be set.
  std::string Quoted(std::string_view text) const;

  // Whether `text` holds something that would open a quotation or end a field.
  bool NeedsQuotes(std::string_view text) const;

  std::string Encoded(std::string text) const;
  std::size_t unit() const { return options_.encoding == Encoding::kBytes ? 1 : 2; }

 private:
  void AddNearMisses();

  const ReadOptions& options_;
  const Dialect& dialect_;
  std::string letters_;
  std::vector<std::string> terminators_;
  std::vector<std::string> near_misses_;
  const std::vector<std::string>* oddities_;
};

}  // namespace splitcheck
