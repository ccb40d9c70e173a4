#include "properties/case/json.h"

#include <algorithm>
#include <set>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/properties/case_options.h"
#include "splitcheck/reader/sniff.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck {
namespace {

using Names = std::initializer_list<std::string_view>;
const Names kTerminators = {"strip", "keep", "lf"};
const Names kBoms = {"strip", "keep"};
const Names kEmptyLines = {"keep", "drop", "drop_blank", "null"};
const Names kBytes = {"any", "utf8", "text"};

std::string Shown(const Json& json) {
  return json.is_structured() ? json.type_name() : FormatJson(json, -1).substr(0, 60);
}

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

Result<void> ParseJson(std::string_view text, const std::function<void(const Json&)>& read) {
  // The library copies and prints by recursion, and keeps the last of two fields with one name.
  std::vector<std::set<std::string>> keys;
  const auto vet = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > 16) throw std::invalid_argument("it is nested too deeply");
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(parsed).second) {
      throw std::invalid_argument("it has the field " + Shown(parsed) + " twice");
    }
    return true;
  };
  try {
    const std::string utf8 = Transcode(text, SniffEncoding(text), Encoding::kBytes).value_or("");
    const Json json = Json::parse(utf8, vet);
    if (!json.is_object()) return BadArgument("it is not a JSON object");
    read(json);
    return {};
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    return BadArgument(std::string(message.substr(message.find("] ") + 2, 200)));
  } catch (const std::invalid_argument& error) {
    return BadArgument(error.what());
  }
}

std::string FormatJson(const Json& json, int indent) {
  return json.dump(indent, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

std::string JsonString(std::string_view text) { return FormatJson(text); }

void RequireFormat(const Json& object, int newest) {
  const std::uint64_t format = ReadField(object, "format", CountFromJson);
  if (format == 0 || format > static_cast<std::uint64_t>(newest)) {
    throw std::invalid_argument("it is in format " + std::to_string(format) +
                                ", and this release reads up to format " + std::to_string(newest));
  }
}

void RequireOnlyKeys(const Json& object, Names keys) {
  for (const auto& [key, value] : ObjectFromJson(object)) {
    if (std::ranges::count(keys, key) == 0)
      throw std::invalid_argument("unknown field " + Shown(key));
  }
}

std::uint64_t CountFromJson(const Json& json) {
  if (!json.is_number_unsigned()) {
    throw std::invalid_argument("expected a whole number of 0 or more, not " + Shown(json));
  }
  return json.get<std::uint64_t>();
}

std::string TextFromJson(const Json& json) {
  if (!json.is_string()) throw std::invalid_argument("expected a string, not " + Shown(json));
  return json.get<std::string>();
}

const Json::object_t& ObjectFromJson(const Json& json) {
  if (!json.is_object()) throw std::invalid_argument("expected an object, not " + Shown(json));
  return json.get_ref<const Json::object_t&>();
}

const Json::array_t& ListFromJson(const Json& json) {
  if (!json.is_array()) throw std::invalid_argument("expected a list, not " + Shown(json));
  return json.get_ref<const Json::array_t&>();
}

std::size_t IndexOfName(const Json& json, Names names) {
  std::string choices;
  for (const std::string_view& name : names) {
    if (json == name) return &name - names.begin();
    choices.append(choices.empty() ? "" : ", ").append(name);
  }
  throw std::invalid_argument(Shown(json) + " is not one of " + choices);
}

Json OptionsToJson(const ReadOptions& options, BytesAs form) {
  Json json = Json::object();
  for (const Option option : kOptions) {
    if (!IsSet(options, option)) continue;
    const std::string bytes = OptionBytes(options, option);
    Json& value = json[std::string(Name(option))];
    if (TypeOf(option) == OptionType::kNumber) {
      value = std::stoull(bytes);
    } else {
      const bool hex = form == BytesAs::kHex && TypeOf(option) == OptionType::kBytes;
      value = hex ? ToHex(bytes) : Escape(bytes);
    }
  }
  return json;
}

ReadOptions OptionsFromJson(const Json& json, BytesAs form) {
  ReadOptions options;
  for (const auto& [name, value] : ObjectFromJson(json)) {
    const std::optional<Option> option = OptionNamed(name);
    if (!option) throw std::invalid_argument("unknown option " + Shown(name));
    const OptionType type = TypeOf(*option);
    std::string text = type == OptionType::kNumber
                           ? std::to_string(ReadField(json, name, CountFromJson))
                           : ReadField(json, name, TextFromJson);
    if (form == BytesAs::kHex && type == OptionType::kBytes)
      text = Escape(ValueOrThrow(FromHex(text)));
    ValueOrThrow(ParseOption(*option, text, options));
  }
  return options;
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
  return json;
}

DeclaredDialect DialectFromJson(const Json& json) {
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
  return dialect;
}

FailureKind KindFromJson(const Json& json) { return Named(json, FailureKind::kAltered); }

Oracle OracleFromJson(const Json& json) { return Named(json, Oracle::kHole); }

}  // namespace splitcheck
