#include "splitcheck/properties/bytes_text.h"

#include <array>
#include <cstdint>

#include "splitcheck/properties/runs.h"

namespace splitcheck {
namespace {

constexpr std::string_view kDigits = "0123456789abcdef";
constexpr std::uint8_t kNotADigit = 0xF0;

constexpr std::array<std::uint8_t, 256> kDigitValues = [] {
  std::array<std::uint8_t, 256> values = {};
  values.fill(kNotADigit);
  for (std::uint8_t i = 0; i < 16; ++i) {
    values[kDigits[i]] = values[std::string_view("0123456789ABCDEF")[i]] = i;
  }
  return values;
}();

}  // namespace

std::string Escape(std::string_view bytes) {
  std::string text;
  for (const char& byte : bytes) {
    if (const std::size_t named = std::string_view("\n\r\t\\").find(byte); named != text.npos) {
      (text += '\\') += "nrt\\"[named];
    } else if (byte >= ' ' && byte <= '~') {
      text += byte;
    } else {
      (text += "\\x") += ToHex({&byte, 1});
    }
  }
  return text;
}

std::string Printable(std::string_view message) {
  std::string text;
  for (const char& byte : message) {
    text += byte == '\n' || byte == '\\' ? std::string(1, byte) : Escape({&byte, 1});
  }
  return text;
}

std::string Quote(std::string_view bytes) { return QuoteWith(Escape, bytes); }

std::string QuoteWith(std::string (*escape)(std::string_view), std::string_view bytes) {
  const auto in_quotes = [&](std::string_view part) {
    std::string text = "\"";
    for (const char byte : escape(part)) text.append(byte == '"' ? 1 : 0, '\\') += byte;
    return text + '"';
  };
  constexpr std::size_t kLongest = 72;
  constexpr std::size_t kMostRuns = 9;
  constexpr std::size_t kEnd = 24;
  const std::vector<Run> runs = FindRuns(bytes);
  if (runs.empty()) return in_quotes(bytes);
  std::size_t shown = 0;
  for (const Run& run : runs) shown += run.bytes.size();
  if (shown > kLongest || runs.size() > kMostRuns) {
    return in_quotes(bytes.substr(0, kEnd)) + " ..." + std::to_string(bytes.size() - 2 * kEnd) +
           " bytes... " + in_quotes(bytes.substr(bytes.size() - kEnd));
  }
  std::string text;
  for (const Run& run : runs) {
    text.append(text.empty() ? "" : " ").append(in_quotes(run.bytes));
    if (run.count > 1) text.append("*").append(std::to_string(run.count));
  }
  return text;
}

Result<std::string> Unescape(std::string_view text) {
  constexpr std::string_view kNames = "abefnrtv\\'\"?";
  constexpr std::string_view kNamed = "\a\b\x1b\f\n\r\t\v\\'\"?";
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    // A backslash at the very end can only mean itself.
    if (text[i] != '\\' || i + 1 == text.size()) {
      bytes += text[i];
      continue;
    }
    const std::string_view rest = text.substr(++i);
    const std::string_view octal = rest.substr(0, rest.find_first_not_of("01234567")).substr(0, 3);
    if (const std::size_t named = kNames.find(rest[0]); named != std::string_view::npos) {
      bytes += kNamed[named];
    } else if (!octal.empty() && (octal.size() < 3 || octal[0] < '4')) {
      bytes += static_cast<char>(std::stoi(std::string(octal), nullptr, 8));
      i += octal.size() - 1;
    } else if (const auto byte = FromHex(rest.substr(1, 2));
               rest[0] == 'x' && byte && !byte->empty()) {
      bytes += *byte;
      i += 2;
    } else {
      return BadArgument("'\\" + Escape(rest.substr(0, 3)) +
                         "' does not start with an escape such as \\n, \\\\ or \\x01");
    }
  }
  return bytes;
}

std::string ToHex(std::string_view bytes) {
  std::string hex(2 * bytes.size(), '0');
  char* out = hex.data();
  for (const unsigned char byte : bytes) {
    *out++ = kDigits[byte >> 4];
    *out++ = kDigits[byte & 15];
  }
  return hex;
}

Result<std::string> FromHex(std::string_view hex) {
  std::string bytes(hex.size() / 2, '\0');
  unsigned seen = hex.size() % 2 == 0 ? 0 : kNotADigit;
  const char* in = hex.begin();
  for (char& byte : bytes) {
    const unsigned high = kDigitValues[static_cast<unsigned char>(*in++)];
    const unsigned low = kDigitValues[static_cast<unsigned char>(*in++)];
    seen |= high | low;
    byte = static_cast<char>(high << 4 | low);
  }
  if ((seen & kNotADigit) != 0)
    return BadArgument("'" + Escape(hex.substr(0, 40)) + "' is not hex");
  return bytes;
}

}  // namespace splitcheck
