#include "splitcheck/reader/transcode.h"

#include <iconv.h>

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

namespace splitcheck {
namespace {

const char* IconvName(Encoding encoding) {
  if (encoding == Encoding::kBytes) return "UTF-8";
  return encoding == Encoding::kUtf16Le ? "UTF-16LE" : "UTF-16BE";
}

// Opening a converter costs far more than converting a record.
iconv_t Converter(Encoding from, Encoding to) {
  thread_local std::map<std::pair<Encoding, Encoding>, std::shared_ptr<void>> converters;
  std::shared_ptr<void>& converter = converters[{from, to}];
  if (!converter) converter.reset(iconv_open(IconvName(to), IconvName(from)), iconv_close);
  return converter.get();
}

}  // namespace

std::optional<std::string> Transcode(std::string_view text, Encoding from, Encoding to) {
  if (from == to || text.empty()) return std::string(text);
  std::string converted(2 * text.size(), '\0');
  char* in = const_cast<char*>(text.data());  // NOLINT(bugprone-suspicious-stringview-data-usage)
  char* out = converted.data();
  std::size_t in_left = text.size();
  std::size_t out_left = converted.size();
  iconv(Converter(from, to), &in, &in_left, &out, &out_left);
  if (in_left != 0) return std::nullopt;
  converted.resize(converted.size() - out_left);
  return converted;
}

bool IsUtf8(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; }) ||
         Transcode(text, Encoding::kBytes, Encoding::kUtf16Le).has_value();
}

}  // namespace splitcheck
