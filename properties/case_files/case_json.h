// The JSON forms that case files, the protocol and reports share. The readers throw, as in json.h.
#pragma once

#include "splitcheck/properties/failure.h"
#include "splitcheck/properties/json.h"

namespace splitcheck {

// Case files spell bytes with escapes, for people. The protocol and reports use hex.
enum class BytesAs { kEscapes, kHex };
Json OptionsToJson(const Settings& options, BytesAs form);
Settings OptionsFromJson(const Json& json, BytesAs form);

// A subject's own settings, as an object of their values.
Json SettingsToJson(const Settings& settings);
Settings SettingsFromJson(const Json& json);

Json DialectToJson(const DeclaredDialect& dialect);
DeclaredDialect DialectFromJson(const Json& json);

FailureKind KindFromJson(const Json& json);
Oracle OracleFromJson(const Json& json);

// As fields of a case or a request.
void AddHandoff(const Handoff& handoff, Json& json);
std::optional<Handoff> HandoffFromJson(const Json& json);

inline constexpr int kCaseFormat = 2;

// The fields of a case file, apart from its format, name and note.
Json CaseToJson(const Case& test_case);
Case CaseFromJson(const Json& json);

}  // namespace splitcheck
