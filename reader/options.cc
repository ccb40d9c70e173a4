#include "splitcheck/reader/options.h"

#include <strings.h>

#include "splitcheck/reader/transcode.h"

namespace splitcheck {
namespace {

struct CodecNames {
  std::string_view name;
  std::string_view suffix;
};

// Both tables are in the order of their enums.
constexpr std::array<CodecNames, kCodecs.size()> kCodecNames = {{{"none", ""},
                                                                 {"gzip", ".gz"},
                                                                 {"deflate", ".deflate"},
                                                                 {"zstd", ".zst"},
                                                                 {"snappy", ".snappy"},
                                                                 {"lz4", ".lz4"},
                                                                 {"bzip2", ".bz2"}}};
constexpr std::array<std::string_view, 3> kEncodingNames = {"bytes", "utf-16le", "utf-16be"};

inline bool IsInTerminator(std::optional<char> byte, std::string_view delimiter) {
  return byte && (delimiter.empty() ? "\r\n" : delimiter).find(*byte) != std::string_view::npos;
}

bool IsPastAscii(std::optional<char> byte) {
  return byte && static_cast<unsigned char>(*byte) >= 0x80;
}

}  // namespace

Result<void> Validate(const ReadOptions& options) {
  const bool utf16 = options.encoding != Encoding::kBytes;
  if (options.record_length != 0 &&
      (!options.delimiter.empty() || options.quote || options.escape ||
       options.max_line_length != 0 || options.lines_per_split != 0 || utf16)) {
    return BadArgument(
        "fixed-length records cannot have a delimiter, a quote, an escape, a maximum line length, "
        "lines per split or UTF-16");
  }
  if (options.quote && options.quote == options.escape) {
    return BadArgument("the quote and the escape must differ (a doubled quote needs no escape)");
  }
  if (IsInTerminator(options.quote, options.delimiter)) {
    return BadArgument("the quote cannot be part of what ends a record");
  }
  if (IsInTerminator(options.escape, options.delimiter)) {
    return BadArgument("the escape cannot be part of what ends a record");
  }
  if (!utf16) return {};
  if (IsPastAscii(options.separator) || IsPastAscii(options.quote) || IsPastAscii(options.escape)) {
    return BadArgument("in UTF-16, the separator, the quote and the escape must be ASCII");
  }
  if (!options.delimiter.empty() &&
      !Transcode(options.delimiter, Encoding::kBytes, options.encoding)) {
    return BadArgument("in UTF-16, the delimiter must be given as UTF-8");
  }
  return {};
}

bool IsSplittable(const ReadOptions& options) {
  if (options.codec != Codec::kBzip2) return options.codec == Codec::kNone;
  return !options.quote && options.skip_header == 0 && options.encoding == Encoding::kBytes &&
         options.record_length == 0 && options.lines_per_split == 0;
}

std::string_view Name(Codec codec) { return kCodecNames[static_cast<std::size_t>(codec)].name; }

std::optional<Codec> CodecNamed(std::string_view name) {
  for (const Codec codec : kCodecs) {
    if (Name(codec) == name) return codec;
  }
  return std::nullopt;
}

std::string_view Suffix(Codec codec) { return kCodecNames[static_cast<std::size_t>(codec)].suffix; }

Codec CodecOfFileName(std::string_view file_name) {
  file_name.remove_prefix(file_name.rfind('/') + 1);
  for (const Codec codec : kCodecs) {
    const std::string_view suffix = Suffix(codec);
    if (suffix.empty() || file_name.size() <= suffix.size()) continue;
    const std::string_view tail = file_name.substr(file_name.size() - suffix.size());
    if (strncasecmp(tail.data(), suffix.data(), suffix.size()) == 0) return codec;
  }
  return Codec::kNone;
}

std::string_view Name(Encoding encoding) {
  return kEncodingNames[static_cast<std::size_t>(encoding)];
}

std::optional<Encoding> EncodingNamed(std::string_view name) {
  for (std::size_t i = 0; i < kEncodingNames.size(); ++i) {
    if (kEncodingNames[i] == name) return static_cast<Encoding>(i);
  }
  return std::nullopt;
}

}  // namespace splitcheck
