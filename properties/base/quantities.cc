#include "splitcheck/properties/quantities.h"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <map>
#include <string>

#include "splitcheck/properties/bytes_text.h"

namespace splitcheck {

Result<std::uint64_t> ParseSize(std::string_view text) {
  static const std::map<std::string, std::uint64_t> kUnits = [] {
    std::map<std::string, std::uint64_t> units = {{"", 1}, {"b", 1}};
    std::uint64_t binary = 1;
    std::uint64_t decimal = 1;
    for (const std::string prefix : {"k", "m", "g", "t"}) {
      units[prefix] = units[prefix + "ib"] = binary *= 1024;
      units[prefix + 'b'] = decimal *= 1000;
    }
    return units;
  }();
  std::uint64_t size = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), size);
  std::string name(end, text.end());
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  const auto unit = kUnits.find(name);
  if (error != std::errc() || unit == kUnits.end() ||
      __builtin_mul_overflow(size, unit->second, &size)) {
    return BadArgument("'" + Escape(text) + "' is not a size, such as 4096, 64KiB or 128MiB");
  }
  return size;
}

Result<std::chrono::duration<double>> ParseDuration(std::string_view text) {
  static const std::map<std::string_view, double> kUnits = {
      {"ms", 1e-3}, {"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
  constexpr double kLongest = 1e9;
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const auto unit = kUnits.find({end, text.end()});
  if (error != std::errc() || unit == kUnits.end() ||
      !(number > 0 && number * unit->second < kLongest)) {
    return BadArgument("'" + Escape(text) + "' is not a duration, such as 30s, 20m or 8h");
  }
  return std::chrono::duration<double>(number * unit->second);
}

std::string Counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

}  // namespace splitcheck
