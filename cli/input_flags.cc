#include "cli/input_flags.h"

#include <algorithm>

#include "splitcheck/properties/quantities.h"
#include "splitcheck/reader/plan.h"

namespace splitcheck::cli {

void InputFlags::Declare(const Command& command) {
  Command group = command.Group("Planning");
  const auto add = [&](Option option, const char* type, const char* help) {
    std::string flag = "--" + std::string(Name(option));
    std::ranges::replace(flag, '_', '-');
    const auto parse = [this, option](std::string_view text) -> Result<void> {
      const bool needs_one = option == Option::kRecordLength || option == Option::kLinesPerSplit ||
                             option == Option::kMaxLineLength;
      if (needs_one && ParseSize(text) == std::uint64_t{0})
        return BadArgument("it must be at least 1");
      return Set(option, text);
    };
    group.Value(flag, type, parse, help);
  };
  group.Number("--split-size", "SIZE", split_size_,
               "Bytes in a split, such as 13 or 64MiB (128MiB)");
  group.Number("--min-size", "SIZE", min_size_, "Or, as in Hadoop: max(min size, ...", 0);
  group.Number("--max-size", "SIZE", max_size_, "... min(max size, ...");
  group.Number("--block-size", "SIZE", block_size_, "... block size))");
  add(Option::kLinesPerSplit, "N", "Plan by lines, and not by size");

  group = command.Group("Format (BYTES and BYTE take C escapes such as \\r\\n and \\x01)");
  add(Option::kCodec, "NAME", "none, gzip, deflate, zstd, snappy, lz4 or bzip2 (by suffix)");
  add(Option::kEncoding, "NAME", "bytes, utf-16le or utf-16be (by byte order mark)");
  add(Option::kDelimiter, "BYTES", "Ends a record, in place of LF, CR and CRLF");
  add(Option::kSeparator, "BYTE", "Cuts each record into a key and a value");
  add(Option::kQuote, "BYTE", "Line ends between two of these are data");
  add(Option::kEscape, "BYTE", "A line end after one of these is data");
  add(Option::kRecordLength, "SIZE", "Records have this length and no terminator");
  add(Option::kMaxLineLength, "SIZE", "Drop and count lines of this length or more");
  add(Option::kSkipHeader, "N", "Leave out each file's first records");
  const auto set_limit = [this](std::string_view text) {
    return ParseSize(text).map([&](std::uint64_t size) { options_.max_record_bytes = size; });
  };
  group.Value("--max-record-size", "SIZE", set_limit, "A longer record is an error (1GiB)");
}

Result<void> InputFlags::Set(Option option, std::string_view text) {
  if (!IsGiven(option)) given_.push_back(option);
  return ParseOption(option, text, options_);
}

bool InputFlags::IsGiven(Option option) const { return std::ranges::count(given_, option) != 0; }

Result<std::optional<std::uint64_t>> InputFlags::SplitSize() const {
  if (!min_size_ && !max_size_ && !block_size_) return split_size_;
  if (split_size_) return BadArgument("give --split-size or Hadoop's three sizes, not both");
  const SplitSizes usual;
  return SplitSizes{min_size_.value_or(usual.min_size), max_size_.value_or(usual.max_size),
                    block_size_.value_or(usual.block_size)}
      .split_size();
}

}  // namespace splitcheck::cli
