// Plain bytes that move what follows them to a wanted offset.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "splitcheck/properties/dialect.h"
#include "splitcheck/reader/options.h"

namespace splitcheck {

class Padding {
 public:
  // It ends its records as `sample`, the start of the file, does.
  Padding(std::string_view sample, const ReadOptions& options, const Dialect& dialect);

  // Whole records, or letters for the inside of one. Nothing if they cannot have that length.
  std::optional<std::string> Records(std::uint64_t length) const;
  std::optional<std::string> Letters(std::uint64_t length) const;

  const std::string& terminator() const { return terminator_; }

 private:
  std::string letter_;
  std::string terminator_;
  std::string row_end_;  // The fields after the first, and the terminator.
};

}  // namespace splitcheck
