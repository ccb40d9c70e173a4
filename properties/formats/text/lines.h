// The model's first step: where lines end, found by one walk from the start of the file.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "splitcheck/properties/model.h"

namespace splitcheck {

struct Line {
  std::size_t offset = 0;
  std::string_view text;
  std::string_view terminator;  // Empty only for the last line.
  // The offsets of its first and last comma outside quotes, if it has any.
  std::size_t first_comma = std::string::npos;
  std::size_t last_comma = std::string::npos;

  std::string_view whole() const { return {text.data(), text.size() + terminator.size()}; }
};

class LineScanner {
 public:
  LineScanner(std::string_view content, const ReadOptions& options, const Dialect& dialect,
              Reading reading);

  // Nothing at the end of the content, and where it stops being valid.
  std::optional<Line> Next();

  bool valid() const { return valid_; }

 private:
  std::optional<Line> NextFixedLength();
  bool IsAt(std::size_t position, std::optional<char> symbol) const;
  std::size_t TerminatorLength(std::size_t position) const;
  std::size_t EscapedLength(std::size_t position) const;

  std::string_view content_;
  const ReadOptions& options_;
  const Dialect& dialect_;
  Reading reading_;
  std::size_t unit_;       // Bytes in a code unit.
  std::string delimiter_;  // In the file's encoding.
  std::array<bool, 256> may_be_syntax_ = {};
  std::size_t bom_length_ = 0;
  std::size_t position_ = 0;
  bool valid_ = true;
};

}  // namespace splitcheck
