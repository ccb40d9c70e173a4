#include "reader/framing/utf16.h"

#include <locale>

namespace splitcheck {

std::optional<std::string> ToUtf16(std::string_view utf8, Encoding encoding) {
  using Converter = std::codecvt<char16_t, char8_t, std::mbstate_t>;
  const std::u8string in(utf8.begin(), utf8.end());
  std::u16string units(in.size(), u'\0');
  std::mbstate_t state{};
  const char8_t* in_end = nullptr;
  char16_t* units_end = nullptr;
  const auto result = std::use_facet<Converter>(std::locale::classic())
                          .in(state, in.data(), in.data() + in.size(), in_end, units.data(),
                              units.data() + units.size(), units_end);
  if (result != Converter::ok) return std::nullopt;

  std::string bytes;
  for (const char16_t unit : std::u16string_view(units.data(), units_end)) {
    const auto low = static_cast<char>(unit & 0xFF);
    const auto high = static_cast<char>(unit >> 8);
    bytes += encoding == Encoding::kUtf16Le ? std::string{low, high} : std::string{high, low};
  }
  return bytes;
}

}  // namespace splitcheck
