#include <array>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/case_json.h"
#include "splitcheck/properties/formats.h"
#include "splitcheck/properties/readings.h"

namespace splitcheck {
namespace {

using Names = std::initializer_list<std::string_view>;
const Names kTerminators = {"strip", "keep", "lf"};
const Names kBoms = {"strip", "keep"};
const Names kEmptyLines = {"keep", "drop", "drop_blank", "null"};
const Names kBytes = {"any", "utf8", "text"};

template <typename Enum>
void WriteName(std::optional<Enum> value, Names names, const char* key, Json& object) {
  if (value) object[key] = names.begin()[static_cast<std::size_t>(*value)];
}

template <typename Enum>
void ReadName(const Json& object, const char* key, Names names, std::optional<Enum>& value) {
  if (object.contains(key))
    value = static_cast<Enum>(
        ReadField(object, key, [&](const Json& name) { return IndexOfName(name, names); }));
}

template <typename Enum>
Enum Named(const Json& json, Enum last) {
  for (int i = 0; i <= static_cast<int>(last); ++i) {
    if (json == Name(static_cast<Enum>(i))) return static_cast<Enum>(i);
  }
  throw std::invalid_argument("unknown name " + Shown(json));
}

}  // namespace

Json OptionsToJson(const Settings& options, BytesAs form) {
  Json json = Json::object();
  for (const Setting& option : options) {
    const bool hex = form == BytesAs::kHex && option.type == Setting::Type::kBytes;
    json[option.name] = option.is_number() ? Json(option.number)
                                           : Json(hex ? ToHex(option.text) : Escape(option.text));
  }
  return json;
}

Settings OptionsFromJson(const Json& json, BytesAs form) {
  Settings options;
  for (const auto& [name, ignored] : ObjectFromJson(json)) {
    const OptionSpec* option = FindOption(name);
    if (option == nullptr) throw std::invalid_argument("unknown option " + Shown(name));
    const bool hex = form == BytesAs::kHex && option->type == Setting::Type::kBytes;
    const std::string value = ReadField(json, name, [&](const Json& given) {
      if (Setting{.type = option->type}.is_number()) return std::to_string(CountFromJson(given));
      return ValueOrThrow(hex ? FromHex(TextFromJson(given)) : Unescape(TextFromJson(given)));
    });
    ValueOrThrow(SetOption(*option, value, options));
  }
  return options;
}

Json SettingsToJson(const Settings& settings) {
  Json json = Json::object();
  for (const Setting& setting : settings) json[setting.name] = Json::parse(setting.text);
  return json;
}

Settings SettingsFromJson(const Json& json) {
  Settings settings;
  for (const auto& [name, value] : ObjectFromJson(json)) {
    settings.Set({name, Setting::Type::kJson, 0, FormatJson(value, -1)});
  }
  return settings;
}

Json DialectToJson(const DeclaredDialect& dialect) {
  Json json = Json::object();
  const LineEnds ends = dialect.line_ends.value_or(LineEnds{false, false, false});
  if (ends.lf) json["line_ends"].push_back("lf");
  if (ends.crlf) json["line_ends"].push_back("crlf");
  if (ends.cr) json["line_ends"].push_back("cr");
  WriteName(dialect.terminator, kTerminators, "terminator", json);
  WriteName(dialect.bom, kBoms, "bom", json);
  WriteName(dialect.empty_lines, kEmptyLines, "empty_lines", json);
  WriteName(dialect.bytes, kBytes, "bytes", json);
  if (!dialect.mixed_line_ends) json["mixed_line_ends"] = false;
  if (dialect.rows) json["rows"] = true;
  if (dialect.rows && dialect.quotes) json["quotes"] = *dialect.quotes;
  for (std::size_t bit = 0; bit < kReadingNames.size(); ++bit) {
    if ((dialect.settled.questions >> bit & 1) == 0) continue;
    json["readings"][std::string(kReadingNames.at(bit))] =
        (dialect.settled.answers >> bit & 1) != 0;
  }
  return json;
}

DeclaredDialect DialectFromJson(const Json& json) {
  RequireOnlyKeys(json, {"line_ends", "terminator", "bom", "empty_lines", "bytes",
                         "mixed_line_ends", "rows", "quotes", "readings"});
  DeclaredDialect dialect{.mixed_line_ends = json.value("mixed_line_ends", true),
                          .rows = json.value("rows", false)};
  if (json.contains("line_ends")) {
    std::array<bool, 3> named = {};
    for (const Json& name : ListFromJson(json["line_ends"])) {
      named.at(IndexOfName(name, {"lf", "crlf", "cr"})) = true;
    }
    if (json["line_ends"].empty()) throw std::invalid_argument("line_ends is empty");
    dialect.line_ends = LineEnds{named[0], named[1], named[2]};
  }
  ReadName(json, "terminator", kTerminators, dialect.terminator);
  ReadName(json, "bom", kBoms, dialect.bom);
  ReadName(json, "empty_lines", kEmptyLines, dialect.empty_lines);
  ReadName(json, "bytes", kBytes, dialect.bytes);
  if (dialect.rows && json.contains("quotes")) dialect.quotes = json["quotes"].get<bool>();
  if (!json.contains("readings")) return dialect;
  for (const auto& [name, answer] : ObjectFromJson(json["readings"])) {
    const Reading question = 1U << IndexOfName(name, {kReadingNames.begin(), kReadingNames.end()});
    dialect.settled.questions |= question;
    if (answer.get<bool>()) dialect.settled.answers |= question;
  }
  return dialect;
}

FailureKind KindFromJson(const Json& json) { return Named(json, FailureKind::kAltered); }

Oracle OracleFromJson(const Json& json) { return Named(json, Oracle::kCounted); }

}  // namespace splitcheck
