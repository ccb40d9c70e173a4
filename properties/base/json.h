// Strict reading of JSON, for case files, the protocol and reports. The readers here throw
// std::invalid_argument or a JSON exception, which ParseJson turns into an error value.
#pragma once

#include <cstdint>
#include <functional>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "splitcheck/properties/json_fwd.h"
#include "splitcheck/reader/error.h"

namespace splitcheck {

// Parses `text`, which must hold an object, and hands it to `read`.
Result<void> ParseJson(std::string_view text, const std::function<void(const Json&)>& read);

// ASCII only. A negative `indent` gives one line.
std::string FormatJson(const Json& json, int indent = 2);

template <typename T>
T ValueOrThrow(Result<T> result) {
  if (!result) throw std::invalid_argument(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

// Hands a field that must be there to `read`, and puts its name before any complaint.
template <typename Read>
auto ReadField(const Json& object, const std::string& key, const Read& read) {
  if (!object.contains(key)) throw std::invalid_argument("it has no \"" + key + "\" field");
  try {
    return read(object[key]);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(key + ": " + error.what());
  }
}

void RequireFormat(const Json& object, int newest);
void RequireOnlyKeys(const Json& object, const std::vector<std::string_view>& keys);
// These refuse a value of another type, which the library would convert.
std::uint64_t CountFromJson(const Json& json);
std::string TextFromJson(const Json& json);
const Json::array_t& ListFromJson(const Json& json);
const Json::object_t& ObjectFromJson(const Json& json);
std::size_t IndexOfName(const Json& json, const std::vector<std::string_view>& names);

// Such as: unknown option "delimeter"; the nearest is "delimiter". `known` is not empty.
std::string Unknown(std::string_view what, const std::string& name,
                    const std::vector<std::string_view>& known);

// A value, short enough for a message.
std::string Shown(const Json& json);

}  // namespace splitcheck
