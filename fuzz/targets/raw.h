// Properties of raw bytes, for everything that parses them. Each is as Target::Run.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace splitcheck::fuzz {

// The next two take a case's bytes, and then this many that choose the damage and the way to read.
inline constexpr std::size_t kKnobBytes = 5;

// Stored files, damaged or not, under any codec and options. Every way to read one gives the same
// records, or every way gives an error.
std::optional<std::string> CheckContainer(std::string_view input);

// The same for files on disk, with their names and folders.
std::optional<std::string> CheckFiles(std::string_view input);

// What parses comes back the same from being written and parsed again.
std::optional<std::string> CheckStoredJson(std::string_view input);
std::optional<std::string> CheckArguments(std::string_view input);

// A grammar is refused with its line, or makes files that it recognises.
std::optional<std::string> CheckGrammar(std::string_view input);

// An adapter's line is refused, or makes a reply that is consistent.
std::optional<std::string> CheckAdapterLine(std::string_view input);

}  // namespace splitcheck::fuzz
