#include "option_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace splitcheck {
namespace {

using namespace std::string_view_literals;

// Every way in which up to three bytes can repeat, and the line ends.
constexpr std::array kSmallDelimiters = {"|"sv,   "<>"sv,  "||"sv,   "<<>"sv, "<><"sv, "<>>"sv,
                                         "|||"sv, "<|>"sv, "\r\n"sv, "\n"sv,  "\n\n"sv};
// Common ones, and ones that mean something to a pattern, a C string or a text function.
// clang-format off
constexpr std::array kUsualDelimiters = {
    "."sv, "\xC2\xA7"sv, "\0"sv, "END"sv, "\r"sv, "\r\n\r\n"sv, " "sv, "\\"sv, "\n\0"sv, "</r>"sv,
    "|\n"sv, "\n>"sv, "\n\r"sv, "\x01"sv, "\x1e"sv, ","sv, ";"sv, "\t"sv, "*"sv, "$"sv, "^"sv, "["sv,
    "+"sv, ".*"sv, "%s"sv, "\xE2\x90\x9E"sv, "x"sv, "\0\0"sv};
// clang-format on

std::string RandomDelimiter(const Dialect& dialect, Choices& choices) {
  if (!choices.Percent(65)) return std::string(choices.Pick(kSmallDelimiters));
  if (!choices.Percent(55)) return std::string(choices.Pick(kUsualDelimiters));
  if (dialect.bytes == Bytes::kAny && choices.Percent(15)) {
    return choices.OneOf({"\xFF", "\x80", "\xFE\xFD"});
  }
  const std::string_view letters = choices.OneOf({"<>"sv, "<>|"sv, "0123456789"sv});
  const std::uint64_t most = choices.OneOf({8, 8, 8, 8, 8, 8, 24, 77});
  std::string delimiter(1, choices.Pick(letters));
  do {
    delimiter += choices.Pick(letters);
  } while (GoesOn(delimiter.size(), most, choices));
  return delimiter;
}

// Mostly from 1 to `usual`, and now and then up to `rare`.
std::uint64_t Count(Choices& choices, std::uint64_t usual, std::uint64_t rare) {
  return choices.Percent(15) ? 1 + choices.Skewed(rare) : choices.Between(1, usual);
}

void SetAtRandom(Option option, const TextSpace& space, Choices& choices, ReadOptions& options) {
  const bool rows = space.dialect.rows;
  switch (option) {
    case Option::kCodec:
      options.codec = choices.Pick(space.capabilities.codecs);
      return;
    case Option::kEncoding:
      options.encoding = choices.OneOf({Encoding::kUtf16Le, Encoding::kUtf16Be});
      return;
    case Option::kDelimiter:
      options.delimiter = RandomDelimiter(space.dialect, choices);
      return;
    case Option::kSeparator:
      options.separator = choices.OneOf({'\t', '=', ','});
      return;
    case Option::kQuote:
      options.quote = rows ? '"' : choices.OneOf({'"', '"', '\''});
      return;
    case Option::kEscape:
      options.escape = choices.OneOf({'\\', '\\', '^', '\x1b'});
      return;
    case Option::kRecordLength:
      options.record_length = Count(choices, 5, 300);
      return;
    case Option::kMaxLineLength:
      options.max_line_length = Count(choices, 8, 5000);
      return;
    case Option::kSkipHeader:
      options.skip_header = rows ? 1 : Count(choices, 3, 300);
      return;
    case Option::kLinesPerSplit:
      options.lines_per_split = Count(choices, 3, 40);
      return;
    case Option::kBufferSize:
      options.buffer_size = choices.Percent(50) ? choices.Between(5, 40) : Count(choices, 4, 300);
      return;
  }
}

std::vector<Option> Varied(const TextSpace& space) {
  std::vector<Option> varied;
  for (const Option option : kOptions) {
    if (space.Varies(option)) varied.push_back(option);
  }
  return varied;
}

}  // namespace

std::vector<std::string> UndeclaredOptions(const TextSpace& space) {
  std::vector<std::string_view> names;
  for (const Option option : {Option::kDelimiter, Option::kQuote, Option::kEscape,
                              Option::kSkipHeader, Option::kEncoding}) {
    const bool implied = option == Option::kQuote && space.dialect.quotes;
    if (!implied && !space.Varies(option) && !space.pins.Has(Name(option)))
      names.push_back(Name(option));
  }
  if (names.empty()) return {};
  return {fmt::format("the options {}: declare those that it takes in \"options\"",
                      fmt::join(names, ", "))};
}

ReadOptions RandomOptions(const TextSpace& space, Choices& choices) {
  const std::vector<Option> varied = Varied(space);
  ReadOptions options = space.pinned_values;
  if (varied.empty()) return options;
  for (int count = 0; choices.Percent(count == 0 ? 80 : count < 5 ? 50 : 0); ++count) {
    ReadOptions more = options;
    SetAtRandom(choices.Pick(varied), space, choices, more);
    if (Validate(more)) options = std::move(more);
  }
  return options;
}

std::vector<std::string_view> ListedDelimiters(const TextSpace& space) {
  std::vector<std::string_view> listed;
  for (std::size_t i = 0; space.Varies(Option::kDelimiter) && i < kUsualDelimiters.size(); ++i) {
    if (i < kSmallDelimiters.size()) listed.push_back(kSmallDelimiters.at(i));
    listed.push_back(kUsualDelimiters.at(i));
  }
  return listed;
}

std::vector<ReadOptions> TypicalOptions(const TextSpace& space) {
  std::vector<ReadOptions> list;
  const auto add = [&](Option option, const ReadOptions& values) {
    ReadOptions options = space.pinned_values;
    CopyOption(option, values, options);
    if (space.Varies(option) && Validate(options)) list.push_back(std::move(options));
  };
  ReadOptions usual;
  usual.delimiter = "<|>";
  usual.quote = '"';
  usual.escape = '\\';
  usual.skip_header = space.dialect.rows ? 1 : 2;
  usual.encoding = Encoding::kUtf16Le;
  usual.record_length = 7;
  for (const Option option : {Option::kDelimiter, Option::kQuote, Option::kEscape,
                              Option::kSkipHeader, Option::kEncoding, Option::kRecordLength}) {
    add(option, usual);
  }
  for (const Codec codec : space.capabilities.codecs) add(Option::kCodec, {.codec = codec});
  add(Option::kDelimiter, {.delimiter = "||"});
  return list;
}

std::vector<ReadOptions> SmallOptions(const TextSpace& space) {
  std::vector<ReadOptions> list = {space.pinned_values};
  const auto add = [&](const ReadOptions& options) {
    const bool small = options.delimiter.size() <= 4 && options.skip_header <= 3 &&
                       options.record_length <= 4 && options.max_line_length <= 5 &&
                       options.buffer_size <= 12 && options.codec == space.pinned_values.codec;
    if (small && Validate(options) && std::ranges::count(list, options) == 0)
      list.push_back(options);
  };
  for (const std::string_view delimiter : kSmallDelimiters) {
    ReadOptions options = space.pinned_values;
    if (space.Varies(Option::kDelimiter)) options.delimiter = delimiter;
    add(options);
  }
  Random choices(0);
  constexpr int kDrawsForEachOption = 8;
  constexpr int kMixtures = 40;
  for (const Option option : Varied(space)) {
    for (int i = 0; option != Option::kDelimiter && i < kDrawsForEachOption; ++i) {
      ReadOptions options = space.pinned_values;
      SetAtRandom(option, space, choices, options);
      add(options);
    }
  }
  for (int i = 0; i < kMixtures; ++i) add(RandomOptions(space, choices));
  return list;
}

}  // namespace splitcheck
