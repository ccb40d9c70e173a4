// The flags that say how a file is planned and read.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "splitcheck/properties/case_options.h"

namespace splitcheck::cli {

class InputFlags {
 public:
  void Declare(const Command& command);

  Result<void> Set(Option option, std::string_view text);

  const ReadOptions& options() const { return options_; }
  const std::vector<Option>& given() const { return given_; }
  bool IsGiven(Option option) const;

  // None if no flag sets it.
  Result<std::optional<std::uint64_t>> SplitSize() const;

 private:
  ReadOptions options_;
  std::vector<Option> given_;
  std::optional<std::uint64_t> split_size_;
  std::optional<std::uint64_t> min_size_;
  std::optional<std::uint64_t> max_size_;
  std::optional<std::uint64_t> block_size_;
};

}  // namespace splitcheck::cli
