// The options of text files. The reference reader's ReadOptions is their typed form.
#pragma once

#include <array>
#include <string_view>

#include "splitcheck/properties/settings.h"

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
  kBufferSize,  // It stays the last.
};

inline constexpr auto kOptions = [] {
  std::array<Option, static_cast<std::size_t>(Option::kBufferSize) + 1> all = {};
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<Option>(i);
  return all;
}();

const OptionSpec& SpecOf(Option option);
inline std::string_view Name(Option option) { return SpecOf(option).name; }

Settings ToSettings(const ReadOptions& options);
// What is not a text option, or has no valid value, is left out.
ReadOptions ToReadOptions(const Settings& settings);

// An error if `setting`, which is a text option, cannot have that value.
Result<void> CheckTextOption(const Setting& setting);

// Copies one option. Copying from `ReadOptions{}` resets it.
void CopyOption(Option option, const ReadOptions& from, ReadOptions& to);

}  // namespace splitcheck
