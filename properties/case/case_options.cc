#include "splitcheck/properties/case_options.h"

#include <variant>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/quantities.h"

namespace splitcheck {
namespace {

struct Entry {
  std::string_view name;
  std::variant<std::uint64_t ReadOptions::*, std::string ReadOptions::*,
               std::optional<char> ReadOptions::*, Codec ReadOptions::*, Encoding ReadOptions::*>
      member;
};

constexpr std::array<Entry, kOptions.size()> kEntries = {{
    {"codec", &ReadOptions::codec},
    {"encoding", &ReadOptions::encoding},
    {"delimiter", &ReadOptions::delimiter},
    {"separator", &ReadOptions::separator},
    {"quote", &ReadOptions::quote},
    {"escape", &ReadOptions::escape},
    {"record_length", &ReadOptions::record_length},
    {"max_line_length", &ReadOptions::max_line_length},
    {"skip_header", &ReadOptions::skip_header},
    {"lines_per_split", &ReadOptions::lines_per_split},
    {"buffer_size", &ReadOptions::buffer_size},
}};

const Entry& EntryOf(Option option) { return kEntries.at(static_cast<std::size_t>(option)); }

std::string ToBytes(std::uint64_t value) { return std::to_string(value); }
std::string ToBytes(const std::string& value) { return value; }
std::string ToBytes(std::optional<char> value) { return value ? std::string(1, *value) : ""; }
std::string ToBytes(Codec value) { return std::string(Name(value)); }
std::string ToBytes(Encoding value) { return std::string(Name(value)); }

template <typename T>
Result<void> Assign(std::optional<T> parsed, T& value, const char* wanted) {
  if (!parsed) return BadArgument(wanted);
  value = *parsed;
  return {};
}

Result<void> FromBytes(std::string_view bytes, std::uint64_t& value) {
  return ParseSize(bytes).map([&](std::uint64_t parsed) { value = parsed; });
}
Result<void> FromBytes(std::string_view bytes, std::string& value) {
  if (bytes.empty()) return BadArgument("it cannot be empty");
  value = bytes;
  return {};
}
Result<void> FromBytes(std::string_view bytes, std::optional<char>& value) {
  if (bytes.size() != 1) return BadArgument("it must be one byte");
  value = bytes[0];
  return {};
}
Result<void> FromBytes(std::string_view bytes, Codec& value) {
  return Assign(CodecNamed(bytes), value,
                "it must be none, gzip, deflate, zstd, snappy, lz4 or bzip2");
}
Result<void> FromBytes(std::string_view bytes, Encoding& value) {
  return Assign(EncodingNamed(bytes), value, "it must be bytes, utf-16le or utf-16be");
}

}  // namespace

std::string_view Name(Option option) { return EntryOf(option).name; }

std::optional<Option> OptionNamed(std::string_view name) {
  for (const Option option : kOptions) {
    if (Name(option) == name) return option;
  }
  return std::nullopt;
}

OptionType TypeOf(Option option) {
  const std::size_t index = EntryOf(option).member.index();
  return index == 0 ? OptionType::kNumber : index <= 2 ? OptionType::kBytes : OptionType::kName;
}

bool IsSet(const ReadOptions& options, Option option) {
  static const ReadOptions kDefaults;
  return std::visit([&](auto member) { return options.*member != kDefaults.*member; },
                    EntryOf(option).member);
}

void CopyOption(Option option, const ReadOptions& from, ReadOptions& to) {
  std::visit([&](auto member) { to.*member = from.*member; }, EntryOf(option).member);
}

std::string OptionBytes(const ReadOptions& options, Option option) {
  return std::visit([&](auto member) { return ToBytes(options.*member); }, EntryOf(option).member);
}

Result<void> ParseOption(Option option, std::string_view text, ReadOptions& options) {
  const auto assign = [&](const std::string& bytes) {
    return std::visit([&](auto member) { return FromBytes(bytes, options.*member); },
                      EntryOf(option).member);
  };
  const Result<void> parsed = Unescape(text).and_then(assign);
  if (parsed) return {};
  return BadArgument("bad " + std::string(Name(option)) + ": " + parsed.error().message);
}

std::string FormatOption(const ReadOptions& options, Option option) {
  return Escape(OptionBytes(options, option));
}

}  // namespace splitcheck
