// The flags that say how a file is planned and read.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "cli/commands.h"
#include "splitcheck/properties/format.h"
#include "splitcheck/properties/text_options.h"
#include "splitcheck/reader/record_reader.h"

namespace splitcheck::cli {

class InputFlags {
 public:
  void Declare(CLI::App& command);
  void DeclareQuotesAnywhere(CLI::App& command);

  // NAME=VALUE, as ParsePin takes it.
  Result<void> Pin(std::string_view text);

  const Pins& pins() const { return pins_; }
  ReadOptions options() const;
  StrayQuotes stray_quotes() const {
    return quotes_anywhere_ ? StrayQuotes::kOpen : StrayQuotes::kRefuse;
  }
  bool IsGiven(Option option) const { return pins_.Has(Name(option)); }

  // None if no flag sets it.
  Result<std::optional<std::uint64_t>> SplitSize() const;

 private:
  Pins pins_;
  bool quotes_anywhere_ = false;
  std::uint64_t max_record_size_ = ReadOptions().max_record_bytes;
  std::optional<std::uint64_t> split_size_;
  std::optional<std::uint64_t> min_size_;
  std::optional<std::uint64_t> max_size_;
  std::optional<std::uint64_t> block_size_;
};

}  // namespace splitcheck::cli
