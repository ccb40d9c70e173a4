#include "splitcheck/properties/json.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "splitcheck/properties/bytes_text.h"
#include "splitcheck/reader/sniff.h"
#include "splitcheck/reader/transcode.h"

namespace splitcheck {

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

std::string Shown(const Json& json) {
  return json.is_structured() ? json.type_name() : FormatJson(json, -1).substr(0, 60);
}

void RequireFormat(const Json& object, int newest) {
  const std::uint64_t format = ReadField(object, "format", CountFromJson);
  if (format == 0 || format > static_cast<std::uint64_t>(newest)) {
    throw std::invalid_argument("it is in format " + std::to_string(format) +
                                ", and this release reads up to format " + std::to_string(newest));
  }
}

std::string Unknown(std::string_view what, const std::string& name,
                    const std::vector<std::string_view>& known) {
  const auto distance = [&](std::string_view other) {
    std::vector<std::size_t> row(other.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char byte : name.substr(0, 60)) {
      std::size_t diagonal = row[0]++;
      for (std::size_t i = 1; i < row.size(); ++i) {
        const std::size_t replaced =
            std::exchange(diagonal, row[i]) + (byte != other[i - 1] ? 1 : 0);
        row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
      }
    }
    return row.back();
  };
  return "unknown " + std::string(what) + ' ' + Shown(name) + "; the nearest is " +
         Shown(std::ranges::min(known, {}, distance));
}

void RequireOnlyKeys(const Json& object, const std::vector<std::string_view>& keys) {
  for (const auto& [key, value] : ObjectFromJson(object)) {
    if (std::ranges::count(keys, key) == 0)
      throw std::invalid_argument(Unknown("field", key, keys));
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

std::size_t IndexOfName(const Json& json, const std::vector<std::string_view>& names) {
  std::string choices;
  for (const std::string_view& name : names) {
    if (json == name) return &name - names.data();
    choices.append(choices.empty() ? "" : ", ").append(name);
  }
  throw std::invalid_argument(Shown(json) + " is not one of " + choices);
}

}  // namespace splitcheck
