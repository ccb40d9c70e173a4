// ReadOptions by name, as case files, requests, reports and the command line spell them.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "splitcheck/reader/options.h"

namespace splitcheck {

enum class Option {
  kCodec,
  kEncoding,
  kDelimiter,
  kSeparator,
  kQuote,
  kEscape,
  kRecordLength,
  kMaxLineLength,
  kSkipHeader,
  kLinesPerSplit,
  kBufferSize,
};
inline constexpr std::array kOptions = {
    Option::kCodec,      Option::kEncoding,      Option::kDelimiter,    Option::kSeparator,
    Option::kQuote,      Option::kEscape,        Option::kRecordLength, Option::kMaxLineLength,
    Option::kSkipHeader, Option::kLinesPerSplit, Option::kBufferSize};

// "codec", "skip_header" and so on.
std::string_view Name(Option option);
std::optional<Option> OptionNamed(std::string_view name);

enum class OptionType { kNumber, kBytes, kName };
OptionType TypeOf(Option option);

// The option's own bytes, or its number in decimal, or its name.
std::string OptionBytes(const ReadOptions& options, Option option);

// Whether it differs from its default.
bool IsSet(const ReadOptions& options, Option option);

// Copies one option. Copying from `ReadOptions{}` resets it.
void CopyOption(Option option, const ReadOptions& from, ReadOptions& to);

// The command line's form: C escapes for bytes, and numbers with an optional unit such as KiB.
Result<void> ParseOption(Option option, std::string_view text, ReadOptions& options);
std::string FormatOption(const ReadOptions& options, Option option);

}  // namespace splitcheck
