#include "cli/input_flags.h"

#include <algorithm>

#include "splitcheck/properties/formats.h"
#include "splitcheck/properties/quantities.h"
#include "splitcheck/reader/plan.h"

namespace splitcheck::cli {

void InputFlags::Declare(CLI::App& command) {
  command.option_defaults()->group("Planning");
  AddValue(command, "--split-size", "SIZE", split_size_, AtLeast(1),
           "Bytes in a split, such as 13 or 64MiB (128MiB)");
  AddValue(command, "--min-size", "SIZE", min_size_, ParseSize,
           "Or, as in Hadoop: max(min size, ...");
  AddValue(command, "--max-size", "SIZE", max_size_, AtLeast(1), "... min(max size, ...");
  AddValue(command, "--block-size", "SIZE", block_size_, AtLeast(1), "... block size))");

  command.option_defaults()->group(
      "Format (BYTES and BYTE take C escapes such as \\r\\n and \\x01)");
  for (const OptionSpec& option : AllOptions()) {
    if (option.help.empty()) continue;
    std::string flag = "--" + std::string(option.name);
    std::ranges::replace(flag, '_', '-');
    const auto parse = [this, option](std::string_view text) -> Result<void> {
      if (text.empty()) return BadArgument("it cannot be empty");
      // Zero stands for "not set", which only a header's count can mean.
      if (Setting{.type = option.type}.is_number() && option.name != Name(Option::kSkipHeader) &&
          ParseSize(text) == std::uint64_t{0}) {
        return BadArgument("it must be at least 1");
      }
      return Pin(std::string(option.name) + '=').and_then([&] {
        return SetEscapedOption(option, text, pins_.values);
      });
    };
    AddValue(command, flag, std::string(option.placeholder), parse, std::string(option.help));
  }
  AddValue(command, "--max-record-size", "SIZE", max_record_size_, ParseSize,
           "A longer record is an error (1GiB)");
}

void InputFlags::DeclareQuotesAnywhere(CLI::App& command) {
  command.add_flag("--quotes-anywhere", quotes_anywhere_,
                   "With --quote, one inside a field opens a quotation too");
}

Result<void> InputFlags::Pin(std::string_view text) { return ParsePin(text, pins_); }

ReadOptions InputFlags::options() const {
  ReadOptions options = ToReadOptions(pins_.values);
  options.max_record_bytes = max_record_size_;
  return options;
}

Result<std::optional<std::uint64_t>> InputFlags::SplitSize() const {
  if (!min_size_ && !max_size_ && !block_size_) return split_size_;
  if (split_size_) return BadArgument("give --split-size or Hadoop's three sizes, not both");
  const SplitSizes usual;
  return SplitSizes{min_size_.value_or(usual.min_size), max_size_.value_or(usual.max_size),
                    block_size_.value_or(usual.block_size)}
      .split_size();
}

}  // namespace splitcheck::cli
