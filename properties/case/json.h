// The JSON forms that case files, the protocol and reports share. The readers here throw
// std::invalid_argument or a JSON exception, which ParseJson turns into an error value.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string_view>

#include "splitcheck/properties/case.h"
#include "splitcheck/properties/dialect.h"
#include "splitcheck/properties/failure.h"

namespace splitcheck {

using Json = nlohmann::ordered_json;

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
void RequireOnlyKeys(const Json& object, std::initializer_list<std::string_view> keys);
// These refuse a value of another type, which the library would convert.
std::uint64_t CountFromJson(const Json& json);
std::string TextFromJson(const Json& json);
const Json::array_t& ListFromJson(const Json& json);
const Json::object_t& ObjectFromJson(const Json& json);
std::size_t IndexOfName(const Json& json, std::initializer_list<std::string_view> names);

// Case files spell bytes with escapes, for people. The protocol and reports use hex.
enum class BytesAs { kEscapes, kHex };
Json OptionsToJson(const ReadOptions& options, BytesAs form);
ReadOptions OptionsFromJson(const Json& json, BytesAs form);

Json DialectToJson(const DeclaredDialect& dialect);
DeclaredDialect DialectFromJson(const Json& json);

FailureKind KindFromJson(const Json& json);
Oracle OracleFromJson(const Json& json);

// As fields of a case or a request.
void AddHandoff(const Handoff& handoff, Json& json);
std::optional<Handoff> HandoffFromJson(const Json& json);

inline constexpr int kCaseFormat = 1;

// The fields of a case file, apart from its format, name and note.
Json CaseToJson(const Case& value);
Case CaseFromJson(const Json& json);

}  // namespace splitcheck
