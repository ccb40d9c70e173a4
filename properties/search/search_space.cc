#include "properties/search/search_space.h"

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

std::string RandomDelimiter(const Dialect& dialect, Random& random) {
  if (random.Percent(35)) return std::string(random.Pick(kSmallDelimiters));
  if (random.Percent(45)) return std::string(random.Pick(kUsualDelimiters));
  if (dialect.bytes == Bytes::kAny && random.Percent(15)) {
    return random.OneOf({"\xFF", "\x80", "\xFE\xFD"});
  }
  const std::string_view letters = random.OneOf({"<>"sv, "<>|"sv, "0123456789"sv});
  std::string delimiter(random.Percent(80) ? random.Between(2, 8) : 7 + random.Skewed(70), ' ');
  for (char& byte : delimiter) byte = random.Pick(letters);
  return delimiter;
}

// Mostly from 1 to `usual`, and now and then up to `rare`.
std::uint64_t Count(Random& random, std::uint64_t usual, std::uint64_t rare) {
  return random.Percent(85) ? random.Between(1, usual) : 1 + random.Skewed(rare);
}

void SetAtRandom(Option option, const SearchSpace& space, Random& random, ReadOptions& options) {
  const bool rows = space.dialect.rows;
  switch (option) {
    case Option::kCodec:
      options.codec = random.Pick(space.capabilities.codecs);
      return;
    case Option::kEncoding:
      options.encoding = random.OneOf({Encoding::kUtf16Le, Encoding::kUtf16Be});
      return;
    case Option::kDelimiter:
      options.delimiter = RandomDelimiter(space.dialect, random);
      return;
    case Option::kSeparator:
      options.separator = random.OneOf({'\t', '=', ','});
      return;
    case Option::kQuote:
      options.quote = rows ? '"' : random.OneOf({'"', '"', '\''});
      return;
    case Option::kEscape:
      options.escape = random.OneOf({'\\', '\\', '^', '\x1b'});
      return;
    case Option::kRecordLength:
      options.record_length = Count(random, 5, 300);
      return;
    case Option::kMaxLineLength:
      options.max_line_length = Count(random, 8, 5000);
      return;
    case Option::kSkipHeader:
      options.skip_header = rows ? 1 : Count(random, 3, 300);
      return;
    case Option::kLinesPerSplit:
      options.lines_per_split = Count(random, 3, 40);
      return;
    case Option::kBufferSize:
      options.buffer_size = random.Percent(50) ? Count(random, 4, 300) : random.Between(5, 40);
      return;
  }
}

std::vector<Option> Varied(const SearchSpace& space) {
  std::vector<Option> varied;
  for (const Option option : kOptions) {
    if (space.Varies(option)) varied.push_back(option);
  }
  return varied;
}

}  // namespace

bool SearchSpace::Varies(Option option) const {
  if (std::ranges::count(pinned, option) != 0) return false;
  return option == Option::kCodec ? !capabilities.codecs.empty()
                                  : std::ranges::count(capabilities.options, option) != 0;
}

bool KeepsPinned(const ReadOptions& options, const std::vector<Option>& pinned,
                 const ReadOptions& values) {
  ReadOptions restored = options;
  for (const Option option : pinned) CopyOption(option, values, restored);
  return restored == options;
}

ReadOptions RandomOptions(const SearchSpace& space, Random& random) {
  const std::vector<Option> varied = Varied(space);
  ReadOptions options = space.pinned_values;
  if (varied.empty()) return options;
  for (int wanted = random.OneOf({0, 0, 1, 1, 1, 1, 2, 2, 3, 5}); wanted > 0; --wanted) {
    ReadOptions more = options;
    SetAtRandom(random.Pick(varied), space, random, more);
    if (Validate(more)) options = std::move(more);
  }
  return options;
}

std::vector<std::string_view> ListedDelimiters(const SearchSpace& space) {
  std::vector<std::string_view> listed;
  for (std::size_t i = 0; space.Varies(Option::kDelimiter) && i < kUsualDelimiters.size(); ++i) {
    if (i < kSmallDelimiters.size()) listed.push_back(kSmallDelimiters.at(i));
    listed.push_back(kUsualDelimiters.at(i));
  }
  return listed;
}

std::vector<ReadOptions> TypicalOptions(const SearchSpace& space) {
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

std::vector<ReadOptions> SmallOptions(const SearchSpace& space) {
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
  Random random(0);
  constexpr int kDrawsForEachOption = 8;
  constexpr int kMixtures = 40;
  for (const Option option : Varied(space)) {
    for (int i = 0; option != Option::kDelimiter && i < kDrawsForEachOption; ++i) {
      ReadOptions options = space.pinned_values;
      SetAtRandom(option, space, random, options);
      add(options);
    }
  }
  for (int i = 0; i < kMixtures; ++i) add(RandomOptions(space, random));
  return list;
}

}  // namespace splitcheck
