// Properties of raw bytes, for everything that parses them. Each is as Target::Run.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace splitcheck::fuzz {

inline constexpr std::size_t kKnobBytes = 5;

// The last bytes of an input, which choose how the rest is read.
struct Knobs {
  explicit Knobs(std::string_view& input) {
    for (std::uint64_t* knob : {&mode, &split_size, &read_size, &failing_read, &limit}) {
      *knob = input.empty() ? 0 : static_cast<unsigned char>(input.back());
      input.remove_suffix(input.empty() ? 0 : 1);
    }
  }

  std::uint64_t mode, split_size, read_size, failing_read, limit;
};

// A few digits in a row can ask for a great deal, which is legal but slow.
inline bool HasDigits(std::string_view text, int count) {
  const auto is_digit = [](char byte, int) { return byte >= '0' && byte <= '9'; };
  return std::search_n(text.begin(), text.end(), count, 0, is_digit) != text.end();
}

// Text and knobs. It is printed as a naive walk prints it, up to the same error.
std::optional<std::string> CheckPrinting(std::string_view input);

// The next two take a case's bytes, and knobs that choose the damage and the way to read.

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
