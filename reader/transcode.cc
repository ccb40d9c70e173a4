// UTF-8 is read by iconv. UTF-16 is read here, since iconv would take most of the time of printing
// a file.

#include "splitcheck/reader/transcode.h"

#include <iconv.h>

#include <algorithm>
#include <memory>

#include "reader/framing/scan.h"
#include "reader/utf8.h"

namespace splitcheck {
namespace {

// Takes one character from `units`, which is not empty.
std::optional<char32_t> TakeCharacter(std::string_view& units, bool big_endian) {
  const auto take = [&] {
    const auto* bytes = reinterpret_cast<const unsigned char*>(units.data());
    units.remove_prefix(2);
    return static_cast<char32_t>(bytes[big_endian ? 0 : 1] << 8 | bytes[big_endian ? 1 : 0]);
  };
  const char32_t first = take();
  if (first < 0xD800 || first >= 0xE000) return first;
  if (first >= 0xDC00 || units.empty()) return std::nullopt;
  const char32_t low = take() - 0xDC00;
  if (low >= 0x400) return std::nullopt;
  return 0x10000 + ((first - 0xD800) << 10 | low);
}

char* WriteCharacter(char32_t point, char* out) {
  const int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
  *out++ = static_cast<char>("\0\xC0\xE0\xF0"[more] | point >> 6 * more);
  for (int i = more - 1; i >= 0; --i) *out++ = static_cast<char>(0x80 | (point >> 6 * i & 0x3F));
  return out;
}

std::optional<std::string> ToUtf8(std::string_view units, Encoding from) {
  std::string utf8(RoomForUtf8(units.size()), '\0');
  const char* const end = WriteUtf8(units, from, utf8.data());
  if (end == nullptr) return std::nullopt;
  utf8.resize(end - utf8.data());
  return utf8;
}

std::optional<std::string> FromUtf8(std::string_view text, Encoding to) {
  // Opening a converter costs far more than converting a record.
  thread_local std::shared_ptr<void> converters[2];
  const bool big_endian = to == Encoding::kUtf16Be;
  std::shared_ptr<void>& converter = converters[big_endian];
  if (!converter) {
    converter.reset(iconv_open(big_endian ? "UTF-16BE" : "UTF-16LE", "UTF-8"), iconv_close);
  }
  std::string units(2 * text.size(), '\0');
  char* in = const_cast<char*>(text.data());  // NOLINT(bugprone-suspicious-stringview-data-usage)
  char* out = units.data();
  std::size_t in_left = text.size();
  std::size_t out_left = units.size();
  iconv(converter.get(), &in, &in_left, &out, &out_left);
  if (in_left != 0) return std::nullopt;
  units.resize(units.size() - out_left);
  return units;
}

}  // namespace

char* WriteUtf8(std::string_view units, Encoding encoding, char* out) {
  if (units.size() % 2 != 0) return nullptr;
  const bool big_endian = encoding == Encoding::kUtf16Be;
  while (!units.empty()) {
    out = internal::ChosenKernel().write_utf8(units, big_endian, out);
    for (int i = 0; i < 8 && !units.empty(); ++i) {
      const std::optional<char32_t> point = TakeCharacter(units, big_endian);
      if (!point) return nullptr;
      out = WriteCharacter(*point, out);
    }
  }
  return out;
}

std::optional<std::string> Transcode(std::string_view text, Encoding from, Encoding to) {
  if (from == to || text.empty()) return std::string(text);
  if (from == Encoding::kBytes) return FromUtf8(text, to);
  std::optional<std::string> utf8 = ToUtf8(text, from);
  return utf8 && to != Encoding::kBytes ? FromUtf8(*utf8, to) : utf8;
}

bool IsUtf8(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; }) ||
         FromUtf8(text, Encoding::kUtf16Le).has_value();
}

}  // namespace splitcheck
