#include "splitcheck/properties/text_options.h"

#include <algorithm>
#include <variant>

namespace splitcheck {
namespace {

using enum Setting::Type;

struct Row {
  OptionSpec spec;
  std::variant<std::uint64_t ReadOptions::*, std::string ReadOptions::*,
               std::optional<char> ReadOptions::*, Codec ReadOptions::*, Encoding ReadOptions::*>
      member;
};

// In the order of Option. One without help has no flag of its own.
// clang-format off
constexpr std::array kTable = {
    Row{kCodecOption, &ReadOptions::codec},
    Row{{"encoding", kName, "NAME", "bytes, utf-16le or utf-16be (by byte order mark)"}, &ReadOptions::encoding},
    Row{{"delimiter", kBytes, "BYTES", "Ends a record, in place of LF, CR and CRLF"}, &ReadOptions::delimiter},
    Row{{"separator", kBytes, "BYTE", "Cuts each record into a key and a value"}, &ReadOptions::separator},
    Row{{"quote", kBytes, "BYTE", "Line ends between two of these are data"}, &ReadOptions::quote},
    Row{{"escape", kBytes, "BYTE", "A line end after one of these is data"}, &ReadOptions::escape},
    Row{{"record_length", kSize, "SIZE", "Records have this length and no terminator"}, &ReadOptions::record_length},
    Row{{"max_line_length", kSize, "SIZE", "Drop and count lines of this length or more"}, &ReadOptions::max_line_length},
    Row{{"skip_header", kCount, "N", "Leave out each file's first records"}, &ReadOptions::skip_header},
    Row{{"lines_per_split", kCount, "N", "Plan by lines, and not by size"}, &ReadOptions::lines_per_split},
    Row{{"buffer_size", kSize}, &ReadOptions::buffer_size}};
// clang-format on
static_assert(kTable.size() == kOptions.size(), "each Option needs a row");

void Store(std::uint64_t value, Setting& setting) { setting.number = value; }
void Store(const std::string& value, Setting& setting) { setting.text = value; }
void Store(std::optional<char> value, Setting& setting) { setting.text = {*value}; }
void Store(Codec value, Setting& setting) { setting.text = Name(value); }
void Store(Encoding value, Setting& setting) { setting.text = Name(value); }

template <typename T>
Result<void> Assign(std::optional<T> parsed, T& value, const char* wanted) {
  if (!parsed) return BadArgument(wanted);
  value = *parsed;
  return {};
}

Result<void> Load(const Setting& setting, std::uint64_t& value) {
  value = setting.number;
  return {};
}
Result<void> Load(const Setting& setting, std::string& value) {
  if (setting.text.empty()) return BadArgument("it cannot be empty");
  value = setting.text;
  return {};
}
Result<void> Load(const Setting& setting, std::optional<char>& value) {
  if (setting.text.size() != 1) return BadArgument("it must be one byte");
  value = setting.text[0];
  return {};
}
Result<void> Load(const Setting& setting, Codec& value) {
  return Assign(CodecNamed(setting.text), value,
                "it must be none, gzip, deflate, zstd, snappy, lz4 or bzip2");
}
Result<void> Load(const Setting& setting, Encoding& value) {
  return Assign(EncodingNamed(setting.text), value, "it must be bytes, utf-16le or utf-16be");
}

Result<void> Apply(const Setting& setting, ReadOptions& options) {
  const auto* row =
      std::ranges::find(kTable, setting.name, [](const Row& one) { return one.spec.name; });
  if (row == kTable.end()) return {};
  return std::visit([&](auto member) { return Load(setting, options.*member); }, row->member);
}

}  // namespace

const OptionSpec& SpecOf(Option option) { return kTable.at(static_cast<std::size_t>(option)).spec; }

Settings ToSettings(const ReadOptions& options) {
  static const ReadOptions kDefaults;
  Settings settings;
  for (const Row& row : kTable) {
    const auto add = [&](auto member) {
      if (options.*member == kDefaults.*member) return;
      Setting setting{std::string(row.spec.name), row.spec.type};
      Store(options.*member, setting);
      settings.Set(std::move(setting));
    };
    std::visit(add, row.member);
  }
  return settings;
}

ReadOptions ToReadOptions(const Settings& settings) {
  ReadOptions options;
  for (const Setting& setting : settings) std::ignore = Apply(setting, options);
  return options;
}

Result<void> CheckTextOption(const Setting& setting) {
  ReadOptions options;
  return Apply(setting, options);
}

void CopyOption(Option option, const ReadOptions& from, ReadOptions& to) {
  std::visit([&](auto member) { to.*member = from.*member; },
             kTable.at(static_cast<std::size_t>(option)).member);
}

}  // namespace splitcheck
